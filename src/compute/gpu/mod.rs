//! The GPU back end: WebGPU in a browser, and Vulkan, Metal or Direct3D natively.

mod buffer;
mod device;
mod encode;
mod resident;

pub(super) use device::{Adapter, Gpu};
pub(super) use resident::Resident;
