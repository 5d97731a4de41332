//! Measures azx beside the tools that a user would pick instead, and prints Markdown tables.
//!
//! `cargo bench` runs everything; `cargo bench -- rivals timelines programs commands explorer scale` picks parts.

mod commands;
mod explorer;
mod fixtures;
#[allow(dead_code)]
#[path = "../../tests/real/inputs.rs"]
mod inputs;
mod measure;
mod programs;
mod rivals;
mod scale;
#[path = "../../tests/support/mod.rs"]
mod support;
mod timelines;

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("rivals", rivals::run),
        ("timelines", timelines::run),
        ("programs", programs::run),
        ("commands", commands::run),
        ("explorer", explorer::run),
        ("scale", scale::run),
    ];
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in parts {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            run();
        }
    }
}
