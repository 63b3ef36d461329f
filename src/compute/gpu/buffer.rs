//! Device memory.

use wgpu::BufferUsages as Usage;

use super::device::Gpu;

/// Frees its memory when dropped; a browser would wait for the garbage collector.
pub struct Buffer(pub wgpu::Buffer);

impl Buffer {
    pub fn zeroed(gpu: &Gpu, bytes: usize, usage: Usage) -> Self {
        let usage = usage | Usage::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: bytes as u64, usage, mapped_at_creation: false };
        Self(gpu.device.create_buffer(&descriptor))
    }

    pub fn holding(gpu: &Gpu, contents: &[u8], usage: Usage) -> Self {
        let buffer = Self::zeroed(gpu, contents.len(), usage);
        gpu.queue.write_buffer(&buffer.0, 0, contents);
        buffer
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.0.destroy();
    }
}
