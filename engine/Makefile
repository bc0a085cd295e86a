# Builds for this CPU, as OpenBench asks: make [pgo] EXE=<name> [EVALFILE=<network>] [FEATURES=tune]
EXE ?= tabiya
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe,)
export RUSTFLAGS ?= -C target-cpu=native
ifdef EVALFILE
export EVALFILE
endif
# It must be of the LLVM version that `rustc -vV` names. `rustup component add llvm-tools` installs this one.
LLVM_PROFDATA ?= $(shell rustc --print target-libdir)/../bin/llvm-profdata
BINARY := $(abspath $(EXE))$(SUFFIX)
PROFILE := $(abspath ../target/pgo)
BUILD := cargo rustc --release --locked --bin tabiya --features "$(FEATURES)"

.PHONY: binary pgo
binary:
	$(BUILD) -- --emit link=$(BINARY)

# Builds twice, the second time guided by a profile of `bench`.
pgo:
	rm -rf $(PROFILE)/raw
	RUSTFLAGS="$(RUSTFLAGS) -C profile-generate=$(PROFILE)/raw" $(BUILD) --target-dir $(PROFILE)
	$(PROFILE)/release/tabiya bench
	$(LLVM_PROFDATA) merge --output $(PROFILE)/bench.profdata $(PROFILE)/raw
	RUSTFLAGS="$(RUSTFLAGS) -C profile-use=$(PROFILE)/bench.profdata" $(BUILD) --target-dir $(PROFILE)
	cp $(PROFILE)/release/tabiya$(SUFFIX) $(BINARY)
