//! Short hashes of results and tables.

use sha2::{Digest as _, Sha256};

#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn add_text(&mut self, text: &str) {
        self.add_numbers([text.len() as f64]);
        self.0.update(text);
    }

    pub fn add_numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        for number in numbers {
            // The bits of a NaN are the one thing that WebAssembly leaves to the machine.
            self.0.update(if number.is_nan() { [0xff; 8] } else { number.to_le_bytes() });
        }
    }

    /// The first 64 bits, in hexadecimal.
    pub fn finish(self) -> String {
        self.0.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
