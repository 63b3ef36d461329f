//! The shader's source, and the constants and records that it shares with the host.

use bytemuck::{Pod, Zeroable};

use crate::compute::adam::{MEAN_DECAY, SQUARE_DECAY};
use crate::compute::natural::{KEPT_ROWS, MOMENTUM, TRUST};

pub const TILE_ROWS: u32 = 32;
/// Of four rows each, in one lane of a tile.
pub const VECTORS: u32 = TILE_ROWS / 4;
/// The inputs that a tiled product stages at a time. A product with fewer is not tiled.
pub const DEPTH: u32 = 16;
/// The side of the patch of a weight matrix that one workgroup updates.
pub const PATCH: u32 = 32;
pub const PATCH_WORDS: u32 = 9;
/// Each owns 4 × 4 entries of a patch.
const UPDATE_THREADS: u32 = PATCH * PATCH / 16;
/// The threads for a narrow program, whose shader leaves out the tiled products.
pub const NARROW: u32 = 16;
/// Stands for no register.
pub const NOWHERE: u32 = u32::MAX;

const FILES: &str = concat!(
    include_str!("bindings.wgsl"),
    include_str!("interpreter.wgsl"),
    include_str!("update.wgsl"),
    include_str!("natural.wgsl")
);

/// An enum, with the names that its variants have in the shader.
macro_rules! shared_enum {
    ($(#[$doc:meta])* $name:ident, $names:ident: $($variant:ident $constant:literal),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub enum $name { $($variant),* }
        const $names: &[&str] = &[$($constant),*];
    };
}

shared_enum!(
    /// From `Splines` on, an operation reads other lanes than the one that it writes.
    Opcode, OPCODES:
    Input "INPUT", RowWeight "ROW_WEIGHT", Copy "COPY", Add "ADD", Sub "SUB", Mul "MUL", Div "DIV", Exp "EXP",
    Ln "LN", Tanh "TANH", Sin "SIN", Gate "GATE", Splines "SPLINES", Sparse "SPARSE", Dense "DENSE",
    DenseTransposed "DENSE_TRANSPOSED", Total "TOTAL", OuterTotal "OUTER_TOTAL"
);
shared_enum!(
    /// Where an operand comes from.
    Source, SOURCES: Previous "PREVIOUS", Register "REGISTER", Parameter "PARAMETER", Constant "CONSTANT"
);
shared_enum!(
    /// What a pass is for. A loss that takes a batch mean needs a pass for that first.
    Purpose, PURPOSES: Measure "MEASURE", Gradient "GRADIENT", Adam "ADAM", Natural "NATURAL", BatchMean "BATCH_MEAN"
);

pub fn source(threads: u32) -> String {
    let mut source = format!(
        "const THREADS = {threads}u; const IS_WIDE = THREADS > {NARROW}u; const UPDATE_THREADS = {UPDATE_THREADS}u;\n\
         const TILE_ROWS = {TILE_ROWS}u; const DEPTH = {DEPTH}u;\n\
         const PATCH = {PATCH}u; const PATCH_WORDS = {PATCH_WORDS}u; const NOWHERE = {NOWHERE}u;\n\
         const MEAN_DECAY = {MEAN_DECAY}f; const SQUARE_DECAY = {SQUARE_DECAY}f;\n\
         const KEPT_ROWS = {KEPT_ROWS}u; const MOMENTUM = {MOMENTUM}f; const TRUST = {TRUST}f;\n"
    );
    for names in [OPCODES, SOURCES, PURPOSES] {
        for (value, name) in names.iter().enumerate() {
            source += &format!("const {name} = {value}u;\n");
        }
    }
    const COMPACT: ([u8; FILES.len()], usize) = compact();
    static TEXT: [u8; COMPACT.1] = *COMPACT.0.first_chunk().unwrap();
    source + str::from_utf8(&TEXT).expect("only comments go beyond ASCII")
}

/// The files without comments and indentation, which are a third of them, and the length that is left.
const fn compact() -> ([u8; FILES.len()], usize) {
    let (mut text, mut len, mut rest, mut is_comment) = ([0; FILES.len()], 0, FILES.as_bytes(), false);
    while let [byte, after @ ..] = rest {
        is_comment = matches!(rest, [b'/', b'/', ..]) || (is_comment && *byte != b'\n');
        if !is_comment && !matches!(rest, [b' ' | b'\n', b' ' | b'\n', ..]) {
            text[len] = *byte;
            len += 1;
        }
        rest = after;
    }
    (text, len)
}

/// See `bindings.wgsl` for the fields of these three.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Operand {
    pub source: u32,
    pub place: u32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Code {
    pub op: u32,
    pub offset: u32,
    pub value: f32,
    pub result: u32,
    pub width: u32,
    pub run: u32,
    pub waits: u32,
    pub operands: [Operand; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Job {
    pub purpose: u32,
    pub first_instruction: u32,
    pub end_instruction: u32,
    pub first_patch: u32,
    pub first_row: u32,
    pub rows: u32,
    pub first_tile: u32,
    pub tiles: u32,
    pub columns: u32,
    pub lanes: u32,
    pub parameters: u32,
    pub index: u32,
    pub count: u32,
    pub update_size: f32,
    pub update_floor: f32,
    pub factor: u32,
    pub block: u32,
}

impl Code {
    pub fn is(&self, op: Opcode) -> bool {
        self.op == op as u32
    }

    /// Those of a total: its operand's lanes, or their products with those of a second.
    pub fn entries(&self) -> u32 {
        self.operands[0].width * self.operands[1].width.max(1)
    }
}
