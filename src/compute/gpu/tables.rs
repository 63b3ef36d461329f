//! The shader's `tables`, in the order in which they lie.

use super::shader::{Code, NOWHERE, Opcode, PATCH};
use crate::compute::parameters::Dense;
use crate::compute::sparse::SparseMap;

/// Totals that fill a vector are patched as a matrix this wide, with one entry for each thread.
const VECTOR_SIDE: u32 = PATCH / 4;

/// For the natural gradient: each parameter's invertible layer, as its offset and size, or zeros.
pub fn affines(parameters: usize, affines: &[Dense]) -> Vec<u32> {
    let mut table = vec![[0, 0]; parameters];
    for layer in affines {
        table[layer.offset..layer.bias_offset() + layer.outputs]
            .fill([layer.offset as u32, layer.outputs as u32]);
    }
    table.into_flattened()
}

/// For each map, where every output's terms start and end, and those terms. Gives each map's place.
pub fn add_maps(tables: &mut Vec<u32>, maps: &[SparseMap]) -> Vec<usize> {
    let mut starts = Vec::new();
    for SparseMap(map) in maps {
        let start = tables.len();
        starts.push(start);
        tables.resize(start + map.len() + 1, (start + map.len() + 1) as u32);
        for (output, terms) in map.iter().enumerate() {
            tables.extend(terms.iter().map(|&lane| lane as u32));
            tables[start + output + 1] = tables.len() as u32;
        }
    }
    starts
}

/// Cuts the totals at each of `offsets` into patches, one per workgroup of the update. A patch lists
/// the registers that add up to it, so weights may be shared. Gives the first patch's place, and the
/// words that they take.
pub fn add_patches(tables: &mut Vec<u32>, code: &[Code], offsets: &[u32]) -> [u32; 2] {
    let mut patches = Vec::new();
    for &offset in offsets {
        let (first_term, mut len, mut inputs, mut side) = (tables.len() as u32, 1, VECTOR_SIDE, VECTOR_SIDE);
        for it in code.iter().filter(|it| it.width == 0 && it.offset == offset) {
            let [a, b] = it.operands;
            len = it.entries();
            if it.is(Opcode::OuterTotal) {
                (inputs, side) = (b.width, PATCH);
            }
            tables.extend_from_slice(&if it.is(Opcode::Total) {
                [it.result, NOWHERE]
            } else {
                [a.place, b.place]
            });
        }
        let (outputs, end_term) = (len.div_ceil(inputs), tables.len() as u32);
        for output in (0..outputs).step_by(side as usize) {
            for input in (0..inputs).step_by(side as usize) {
                let (height, width) = (side.min(outputs - output), side.min(inputs - input));
                patches.extend_from_slice(&[
                    offset, len, inputs, output, input, height, width, first_term, end_term,
                ]);
            }
        }
    }
    let place = [tables.len() as u32, patches.len() as u32];
    tables.append(&mut patches);
    place
}
