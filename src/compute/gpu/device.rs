//! Finds an adapter, and keeps one device with the compiled shader for all runs.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::encode::shader_source;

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
        let gpu = Rc::new(Gpu::new(device, queue));
        SHARED.set(Rc::downgrade(&gpu));
        Some(gpu)
    }
}

/// The shader's entry points: `interpret`, `adam` and `natural`.
pub(super) type Pipelines = [wgpu::ComputePipeline; 3];

pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layout: wgpu::BindGroupLayout,
    /// By threads per workgroup.
    pipelines: RefCell<BTreeMap<usize, Pipelines>>,
    failed: Arc<AtomicBool>,
}

impl Gpu {
    fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failed = Arc::new(AtomicBool::new(false));
        let (on_loss, on_error) = (failed.clone(), failed.clone());
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |_| on_error.store(true, Ordering::Relaxed)));

        Self { layout: bind_group_layout(&device), device, queue, pipelines: RefCell::default(), failed }
    }

    pub(super) fn pipelines(&self, threads: usize) -> Pipelines {
        self.pipelines.borrow_mut().entry(threads).or_insert_with(|| self.compile(threads)).clone()
    }

    fn compile(&self, threads: usize) -> Pipelines {
        let device = &self.device;
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shader_source(threads).into()),
        });
        ["interpret", "adam", "natural"].map(|entry_point| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    /// Whether the device was lost or has reported an error.
    pub(super) fn has_failed(&self) -> bool {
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
