//! The native GPU path. The browser tests hold WebGPU to the same checks, and never skip them.

use pollster::block_on;
use serde_json::json;
use unmix::compute::{Backend, BackendChoice};
use unmix::{Error, Experiment, NoticeCode, Run};

use crate::experiment;

#[test]
fn the_gpu_agrees_with_the_cpu() {
    let on_cpu = experiment(
        1,
        json!({ "kind": "moons", "rows": 333 }),
        json!({ "name": "realnvp", "steps": 25, "layers": 3 }),
    );
    let on_gpu = Experiment { backend: BackendChoice::Gpu, ..on_cpu.clone() };
    if block_on(Run::start(&on_gpu)).err() == Some(Error::NoGpu) {
        return eprintln!("skipped: this machine has no Vulkan, Metal or Direct3D adapter");
    }
    let [cpu, gpu] = [on_cpu, on_gpu].map(|experiment| unmix::run(&experiment).unwrap());
    assert_eq!(gpu.backend.kind, Backend::Gpu);
    for (cpu, gpu) in cpu.findings.evidence.unwrap().models.iter().zip(gpu.findings.evidence.unwrap().models)
    {
        assert!((cpu.loss - gpu.loss).abs() < 5e-3, "{cpu:?} against {gpu:?}");
    }
}

#[test]
fn a_method_without_gpu_work_runs_on_the_cpu_with_a_notice() {
    let on_cpu = experiment(1, json!({ "kind": "pair" }), json!({ "name": "cause-effect" }));
    let report = unmix::run(&Experiment { backend: BackendChoice::Gpu, ..on_cpu }).unwrap();
    assert_eq!(report.backend.kind, Backend::Cpu);
    assert_eq!(report.findings.notices[0].code, NoticeCode::NoGpuWork);
}
