//! Constant maps between the lanes of a vector: picking, repeating, summing in groups.

/// For each output lane, the input lanes that add up to it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct SparseMap(pub Vec<Vec<usize>>);

impl SparseMap {
    pub fn transposed(&self, inputs: usize) -> Self {
        let mut columns = vec![Vec::new(); inputs];
        for (output, terms) in self.0.iter().enumerate() {
            terms.iter().for_each(|&input| columns[input].push(output));
        }
        Self(columns)
    }
}
