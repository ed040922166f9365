//! One libFuzzer program for all the targets. `FUZZ_TARGET` names the one to run.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| stratum_host::fuzz(input));
