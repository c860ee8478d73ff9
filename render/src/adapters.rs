//! Finds a graphics adapter that works.

use wgpu::{DeviceType, InstanceFlags, PowerPreference};

use crate::Error;

/// The two rounds of the search.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// GPUs whose drivers conform to their API.
    Conforming,
    /// Every adapter. wgpu hides Vulkan drivers that claim no conformance, as those of some old GPUs do, but they still
    /// outrun a software driver.
    Any,
}

/// Calls `open` for each adapter, the best first, until it succeeds. If it never does, the error is the best one's.
pub(crate) fn open_best<T>(
    mut open: impl FnMut(&wgpu::Instance, wgpu::Adapter) -> Result<T, Error>,
) -> Result<T, Error> {
    let list = |round| {
        let instance = instance(round);
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters
            .into_iter()
            .map(|adapter| (adapter.get_info().device_type, (instance.clone(), adapter)))
            .collect()
    };
    let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    try_in_turn(saves_power, list, |(instance, adapter)| open(&instance, adapter))
}

fn try_in_turn<A, T>(
    saves_power: bool,
    list: impl Fn(Round) -> Vec<(DeviceType, A)>,
    mut open: impl FnMut(A) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut failure = Error::NoAdapter;
    for round in [Round::Conforming, Round::Any] {
        let mut adapters = list(round);
        adapters.retain(|&(kind, _)| round == Round::Any || kind != DeviceType::Cpu);
        // The sort is stable, so one GPU is tried with Vulkan and then with Direct3D 12, as wgpu lists it.
        adapters.sort_by_key(|&(kind, _)| match kind {
            DeviceType::DiscreteGpu => u8::from(saves_power),
            DeviceType::IntegratedGpu => u8::from(!saves_power),
            DeviceType::Other => 2,
            DeviceType::VirtualGpu => 3,
            DeviceType::Cpu => 4,
        });
        for (_, adapter) in adapters {
            match open(adapter) {
                Ok(opened) => return Ok(opened),
                Err(error) if matches!(failure, Error::NoAdapter) => failure = error,
                Err(_) => {}
            }
        }
    }
    Err(failure)
}

fn instance(round: Round) -> wgpu::Instance {
    let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
    // A release build drops wgpu's default flags: nothing is drawn indirectly, and each label costs a call of the
    // driver.
    let mut flags = if cfg!(debug_assertions) { defaults.flags } else { InstanceFlags::DISCARD_HAL_LABELS };
    flags.set(InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER, round == Round::Any);
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { backends: wgpu::Backends::PRIMARY, flags, ..defaults }.with_env(),
    )
}

#[test]
fn every_gpu_is_tried_before_a_software_driver() {
    use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
    let list = |round| {
        let all = [(Cpu, 1), (IntegratedGpu, 2), (DiscreteGpu, 3), (DiscreteGpu, 4), (IntegratedGpu, 5)];
        // The last does not conform.
        all[..if round == Round::Any { 5 } else { 4 }].to_vec()
    };
    let search = |saves_power, working| {
        let mut tried = Vec::new();
        let outcome = try_in_turn(saves_power, list, |number| {
            tried.push(number);
            if number == working { Ok(()) } else { Err(Error::Size(number, 0)) }
        });
        (tried, outcome)
    };
    assert_eq!(search(false, 4).0, [3, 4]);
    assert_eq!(search(true, 4).0, [2, 3, 4]);
    assert_eq!(search(false, 5).0, [3, 4, 2, 3, 4, 2, 5]);
    assert!(matches!(search(false, 1), (tried, Ok(())) if tried.ends_with(&[5, 1])));
    assert!(matches!(search(false, 0).1, Err(Error::Size(3, 0))));
}
