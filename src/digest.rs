//! Short hashes of results and tables.

use arrayvec::ArrayVec;
use sha2::{Digest as _, Sha256};

#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn add_text(&mut self, text: &str) {
        self.add_numbers([text.len() as f64]);
        self.0.update(text);
    }

    pub fn add_numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        // Long runs hash faster than single numbers do.
        let mut run = ArrayVec::<[u8; 8], 512>::new();
        for number in numbers {
            // The bits of a NaN are the one thing that WebAssembly leaves to the machine.
            run.push(if number.is_nan() { [0xff; 8] } else { number.to_le_bytes() });
            if run.is_full() {
                self.0.update(run.as_flattened());
                run.clear();
            }
        }
        self.0.update(run.as_flattened());
    }

    /// The first 64 bits, in hexadecimal.
    pub fn finish(self) -> String {
        self.0.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
