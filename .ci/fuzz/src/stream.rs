#![no_main]

#[path = "../../../tests/offline/packs/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::stream(bytes);
});
