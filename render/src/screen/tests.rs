//! A real window on a virtual X display, which is resized and hidden, times out, and loses its surface and its device.

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use wandwork_world::{Frame, NO_PARTICLES};
use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Timeout};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::{Window, WindowId};

use super::{GIVE_UP_AFTER, MOST_FAILURES, Screen};
use crate::{Error, Renderer, Settings};

/// This variable is set in the copy of a test that runs in a process of its own.
const INSIDE: &str = "WANDWORK_TEST_IS_INSIDE";

/// Returns true within such a copy. Otherwise it runs the copy, asserts that it passes, and returns false.
fn is_inside(test: &str, mut copy: Command) -> bool {
    if std::env::var_os(INSIDE).is_some() {
        return true;
    }
    copy.arg(std::env::current_exe().unwrap()).args(["--include-ignored", test]);
    let output = copy.env(INSIDE, "1").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && report.contains("1 passed"), "{report}{errors}");
    false
}

struct Trial;

impl ApplicationHandler for Trial {
    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}

    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_inner_size(PhysicalSize::new(64, 48));
        let window = Arc::new(events.create_window(attributes).unwrap());
        let mut screen = Screen::new(window.clone(), 64, 48).unwrap();
        let shows = |screen: &mut Screen| {
            (0..5).any(|_| screen.present(&Frame::default(), NO_PARTICLES, &mut |_| {}).unwrap())
        };
        assert!(shows(&mut screen));
        assert_eq!(screen.take_costs(), []);
        // A frame's cost arrives some frames later, and all the rest of this trial is measured too.
        screen.set_measuring(true);
        let cost = (0..1000).find_map(|_| shows(&mut screen).then(|| screen.take_costs().pop())?).unwrap();
        assert_eq!(cost.gpu.is_some(), screen.has_timestamps());
        assert!(!cost.cpu(crate::FramePart::Waiting).is_zero());

        screen.resize(0, 0);
        assert!(!shows(&mut screen));
        _ = window.request_inner_size(PhysicalSize::new(200, 100));
        screen.resize(window.inner_size().width, window.inner_size().height);
        screen.set_settings(Settings { vsync: false, msaa: true, ..Settings::default() });
        assert!(shows(&mut screen));

        window.set_visible(false);
        shows(&mut screen);
        window.set_visible(true);
        // Only a lost surface makes the screen drop its swapchain.
        for (answer, keeps_swapchain) in [(Timeout, true), (Occluded, true), (Outdated, true), (Lost, false)]
        {
            screen.swapchain.as_mut().unwrap().next_answer = Some(answer);
            assert!(!screen.present(&Frame::default(), NO_PARTICLES, &mut |_| {}).unwrap());
            assert_eq!(screen.has_device(), keeps_swapchain);
            assert!(shows(&mut screen));
        }
        screen.swapchain.as_ref().unwrap().renderer.context.gpu.device.destroy();
        assert!(!screen.present(&Frame::default(), NO_PARTICLES, &mut |_| {}).unwrap());
        assert!(shows(&mut screen));
        assert!(screen.swapchain.as_ref().unwrap().renderer.settings().msaa);

        let lose = |screen: &mut Screen| {
            let swapchain = screen.swapchain.take().unwrap_or_else(|| screen.reopen().unwrap());
            screen.swapchain.insert(swapchain).next_answer = Some(Lost);
            screen.present(&Frame::default(), NO_PARTICLES, &mut |_| {})
        };
        // An adapter that shows nothing gives way, if the machine has another. Otherwise it is tried again.
        let first = screen.swapchain.as_ref().unwrap().adapter();
        assert_eq!(screen.is_software(), first.device_type == wgpu::DeviceType::Cpu);
        let other =
            super::Swapchain::new(&screen.window, |adapter| *adapter != first).map(|other| other.adapter());
        for _ in 0..=MOST_FAILURES {
            screen.failures = None;
            assert!(!lose(&mut screen).unwrap());
        }
        screen.failures = None;
        assert!(shows(&mut screen));
        println!("{} gave way to {}", first.name, screen.adapter());
        assert_eq!(screen.swapchain.as_ref().unwrap().adapter(), other.unwrap_or(first));

        screen.failures = Some((MOST_FAILURES, Instant::now() + 100 * GIVE_UP_AFTER));
        assert!(!lose(&mut screen).unwrap(), "many failures in a short time are borne");
        screen.failures = Some((0, Instant::now() - GIVE_UP_AFTER));
        for _ in 1..MOST_FAILURES {
            assert!(!lose(&mut screen).unwrap(), "so are a few slow ones");
        }
        assert!(lose(&mut screen).unwrap_err().to_string().contains("surface was lost"));
        events.exit();
    }
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_screen_outlives_resizing_hiding_timeouts_and_losses() {
    let mut display = Command::new("xvfb-run");
    display.args(["--auto-servernum", "--server-args=-screen 0 640x480x24"]);
    if is_inside("a_screen_outlives", display) {
        EventLoop::builder().with_x11().with_any_thread(true).build().unwrap().run_app(&mut Trial).unwrap();
    }
}

#[test]
fn with_no_adapter_the_message_says_what_to_install() {
    let mut with_no_driver = Command::new("env");
    with_no_driver.env("WGPU_BACKEND", "metal");
    if is_inside("with_no_adapter", with_no_driver) {
        let error = Renderer::new().err().unwrap();
        assert!(
            matches!(error, Error::NoAdapter) && error.to_string().contains("install a Vulkan"),
            "{error}"
        );
    }
}
