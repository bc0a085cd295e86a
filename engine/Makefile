# Builds for this CPU, as OpenBench asks: make EXE=<name> [EVALFILE=<network>] [FEATURES=tune]
EXE ?= tabiya
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe,)
export RUSTFLAGS ?= -C target-cpu=native
ifdef EVALFILE
export EVALFILE
endif

.PHONY: binary
binary:
	cargo rustc --release --locked --bin tabiya --features "$(FEATURES)" -- --emit link=$(abspath $(EXE))$(SUFFIX)
