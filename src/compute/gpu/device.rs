//! Finds an adapter, and keeps one device with the compiled shader for all runs.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::BufferUsages as Usage;

use super::buffer::Buffer;
use super::shader;

thread_local! {
    /// Weak, because a native device must not outlive the driver's own thread-local state.
    static SHARED: RefCell<Weak<Gpu>> = const { RefCell::new(Weak::new()) };
}

/// A graphics adapter that has not been opened yet.
pub struct Adapter(wgpu::Adapter);

impl Adapter {
    pub async fn find() -> Option<Self> {
        // wgpu panics outside a window or a worker, and so in Node.
        #[cfg(target_arch = "wasm32")]
        if !["Window", "WorkerGlobalScope"]
            .iter()
            .any(|&scope| wasm_bindgen::JsValue::from(scope).js_in(&js_sys::global()))
        {
            return None;
        }
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        instance.request_adapter(&options).await.ok().map(Self)
    }

    /// Whether it only emulates a GPU on the CPU.
    pub fn is_software(&self) -> bool {
        self.0.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The device that running fits share, opened anew if there is none or it has failed.
    pub async fn open(&self) -> Option<Rc<Gpu>> {
        if let Some(gpu) = SHARED.with_borrow(Weak::upgrade).filter(|gpu| !gpu.has_failed()) {
            return Some(gpu);
        }
        let wgpu::Limits { max_buffer_size, max_storage_buffer_binding_size, .. } = self.0.limits();
        let required_limits =
            wgpu::Limits { max_buffer_size, max_storage_buffer_binding_size, ..Default::default() };
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = self.0.request_device(&descriptor).await.ok()?;
        let gpu = Rc::new(Gpu::new(device, queue, max_buffer_size.min(max_storage_buffer_binding_size)));
        SHARED.set(Rc::downgrade(&gpu));
        Some(gpu)
    }
}

pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layout: wgpu::BindGroupLayout,
    /// In bytes.
    pub(super) largest_buffer: u64,
    /// By entry point and the interpreter's threads per workgroup.
    pipelines: RefCell<Vec<(&'static str, u32, wgpu::ComputePipeline)>>,
    failed: Arc<AtomicBool>,
}

impl Gpu {
    fn new(device: wgpu::Device, queue: wgpu::Queue, largest_buffer: u64) -> Self {
        let failed = Arc::new(AtomicBool::new(false));
        let (on_loss, on_error) = (failed.clone(), failed.clone());
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |_| on_error.store(true, Ordering::Relaxed)));

        let layout = bind_group_layout(&device);
        Self { layout, device, queue, largest_buffer, pipelines: RefCell::default(), failed }
    }

    /// Waits until the device has compiled what Adam needs, for a program with this many threads.
    pub async fn prepare(&self, threads: u32) -> Option<()> {
        self.pipeline("interpret", threads);
        self.pipeline("update", threads);
        let word = Buffer::zeroed(self, 4, Usage::COPY_SRC);
        self.read(self.encoder(), &[(&word, 4)]).await.map(drop)
    }

    /// It is compiled when it is first wanted.
    pub(super) fn pipeline(&self, entry_point: &'static str, threads: u32) -> wgpu::ComputePipeline {
        let (device, mut pipelines) = (&self.device, self.pipelines.borrow_mut());
        if let Some(known) = pipelines.iter().find(|known| (known.0, known.1) == (entry_point, threads)) {
            return known.2.clone();
        }
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shader::source(threads).into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
        pipelines.push((entry_point, threads, pipeline.clone()));
        pipeline
    }

    pub(super) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits the encoder's work, and then gives so many leading bytes of each buffer, end to end.
    pub(super) async fn read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        parts: &[(&Buffer, usize)],
    ) -> Option<Vec<f32>> {
        let staging = Buffer::zeroed(self, parts.iter().map(|part| part.1).sum(), Usage::MAP_READ);
        let mut offset = 0;
        for &(buffer, bytes) in parts {
            encoder.copy_buffer_to_buffer(&buffer.0, 0, &staging.0, offset, bytes as u64);
            offset += bytes as u64;
        }
        if self.has_failed() {
            return None;
        }
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = futures_channel::oneshot::channel();
        staging.0.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        // A browser finishes the mapping by itself, and refuses to wait.
        #[cfg(not(target_arch = "wasm32"))]
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        mapped.await.ok()?.ok()?;
        let bytes = staging.0.get_mapped_range(..).ok()?;
        Some(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// Whether the device was lost or has reported an error.
    fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Relaxed)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // A browser would otherwise hold the device's memory until it next collects garbage.
        self.device.destroy();
    }
}

/// The shader's bindings: the job, four buffers that it reads and four that it writes.
fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |binding: u32| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: match binding {
                0 => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: binding <= 4 },
            },
            has_dynamic_offset: binding == 0,
            min_binding_size: None,
        },
        count: None,
    };
    let entries: Vec<_> = (0..9).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
