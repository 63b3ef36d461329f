//! The GPU back end: WebGPU in a browser, and Vulkan, Metal or Direct3D natively.

mod buffer;
mod device;
mod encode;
mod plan;
mod resident;
mod shader;
mod tables;

pub(super) use device::{Adapter, Gpu};
pub(super) use encode::threads_for;
pub(super) use resident::Resident;
