# Builds for this CPU, as OpenBench asks: make [pgo] EXE=<name> [EVALFILE=<network>] [FEATURES=tune]
EXE ?= tabiya
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe,)
export RUSTFLAGS ?= -C target-cpu=native
ifdef EVALFILE
export EVALFILE
endif
# It must be of the LLVM version that `rustc -vV` names. `rustup component add llvm-tools` installs this one.
LLVM_PROFDATA ?= $(shell rustc --print target-libdir)/../bin/llvm-profdata
BINARY := $(EXE)$(SUFFIX)
TARGET := $(or $(CARGO_TARGET_DIR),../target)
PROFILE := $(CURDIR)/../target/pgo
# RUSTFLAGS is split at spaces, which a path may hold. This form of it is split at the unit separator.
FLAGS = $$(for flag in $(RUSTFLAGS); do printf '%s\037' "$$flag"; done)
GUIDED = CARGO_ENCODED_RUSTFLAGS="$(FLAGS)-Cprofile-$(1)" $(BUILD) --target-dir "$(PROFILE)"
BUILD := cargo build --release --locked --bin tabiya --features "$(FEATURES)"

.PHONY: binary pgo
binary:
	$(BUILD) --target-dir "$(TARGET)"
	cp "$(TARGET)/release/tabiya$(SUFFIX)" "$(BINARY)"

# Builds twice, the second time guided by a profile of `bench`. The profile is sparse, or the code for the
# instruction sets that this CPU did not use would count as cold, and be compiled for size.
pgo:
	rm -rf "$(PROFILE)/raw"
	$(call GUIDED,generate=$(PROFILE)/raw)
	"$(PROFILE)/release/tabiya" bench
	"$(LLVM_PROFDATA)" merge --sparse --output "$(PROFILE)/bench.profdata" "$(PROFILE)/raw"
	$(call GUIDED,use=$(PROFILE)/bench.profdata)
	cp "$(PROFILE)/release/tabiya$(SUFFIX)" "$(BINARY)"
