//! A context that nobody sees: through an EGL device, which needs no display; through CGL on macOS; or else with a
//! hidden window.

#[cfg(not(target_vendor = "apple"))]
mod hidden;

use std::{any::Any, ffi::CStr, rc::Rc, sync::Arc};

use glutin::{
    context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version},
    display::GlDisplay,
};
use winit::raw_window_handle::RawWindowHandle;

use super::{Gl, GlError};

/// Some drivers give the very version that is asked for, so the highest comes first.
const VERSIONS: [(u8, u8); 8] = [(4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3)];

/// Runs `work` with a context, on the graphics card of that name if there is a choice. It takes over the main
/// thread, and `work` must end the process.
#[cfg(not(target_vendor = "apple"))]
pub fn with_context(device: Option<String>, work: impl FnOnce(Result<Gl, GlError>) + Send + 'static) {
    // Mesa follows a chain of operations by recursion. Only the stack that is used takes memory.
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    let (ask, asked) = std::sync::mpsc::channel();
    let worker = thread.spawn(move || {
        work(egl_device(device.as_deref()).or_else(|error| {
            let (give, given) = std::sync::mpsc::channel();
            ask.send(give).ok();
            given.recv().map_or(Err(error), |window: Result<hidden::Hidden, GlError>| window?.into_gl())
        }))
    });
    if let Ok(give) = asked.recv() {
        hidden::run(give);
    }
    worker.map(|worker| worker.join()).ok();
}

/// A CGL context needs no window and no application, so it takes no focus and has no icon in the Dock.
#[cfg(target_vendor = "apple")]
pub fn with_context(_: Option<String>, work: impl FnOnce(Result<Gl, GlError>) + Send + 'static) {
    use glutin::{api::cgl::display::Display, config::ConfigTemplateBuilder};
    use winit::raw_window_handle::{AppKitDisplayHandle, RawDisplayHandle};

    // SAFETY: the handle holds nothing, and the context is current before it is loaded.
    let make = || unsafe {
        let display = Display::new(RawDisplayHandle::AppKit(AppKitDisplayHandle::new())).map_err(missing)?;
        let config = display.find_configs(ConfigTemplateBuilder::new().build()).map_err(missing)?.next();
        let context =
            newest_context(&display, &config.ok_or_else(|| missing("CGL has no configuration"))?, None)?;
        load(&display, context.make_current_surfaceless().map_err(missing)?)
    };
    work(make());
}

#[cfg(all(unix, not(target_vendor = "apple")))]
fn egl_device(wanted: Option<&str>) -> Result<Gl, GlError> {
    use glutin::{
        api::egl::{device::Device, display::Display},
        config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder},
    };

    // SAFETY: no native display or window is involved, and the context is current before it is loaded.
    let on_device = |device: Device| unsafe {
        let display = Display::with_device(&device, None).map_err(missing)?;
        // Unasked, glutin looks for OpenGL ES, which a Mesa can be built without.
        let template =
            ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
        let config = display.find_configs(template.build()).map_err(missing)?.next();
        let context =
            newest_context(&display, &config.ok_or_else(|| missing("EGL has no configuration"))?, None)?;
        load(&display, context.make_current_surfaceless().map_err(missing)?)
    };
    let mut failure = missing("EGL lists no such device");
    for device in Device::query_devices().map_err(|error| missing(format!("EGL says: {error}")))? {
        match on_device(device) {
            Ok(gl) if wanted.is_none_or(|wanted| gl.device() == wanted) => return Ok(gl),
            Ok(_) => {}
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// An EGL on Windows is a browser's, which has only OpenGL ES.
#[cfg(windows)]
fn egl_device(_: Option<&str>) -> Result<Gl, GlError> {
    Err(missing("no window could be made"))
}

fn missing(why: impl ToString) -> GlError {
    GlError::Missing(why.to_string())
}

/// One that says so when the graphics card is reset, where the driver offers that.
///
/// # Safety
///
/// `window` must outlive the context.
unsafe fn newest_context<D: GlDisplay>(
    display: &D,
    config: &D::Config,
    window: Option<RawWindowHandle>,
) -> Result<D::NotCurrentContext, GlError> {
    let mut failure = None;
    for robustness in [Robustness::RobustLoseContextOnReset, Robustness::NotRobust] {
        for (major, minor) in VERSIONS {
            let attributes = ContextAttributesBuilder::new()
                .with_context_api(ContextApi::OpenGl(Some(Version::new(major, minor))))
                .with_profile(GlProfile::Core)
                .with_robustness(robustness);
            // SAFETY: see above.
            match unsafe { display.create_context(config, &attributes.build(window)) } {
                Ok(context) => return Ok(context),
                Err(error) => failure = Some(error),
            }
        }
    }
    Err(missing(format!(
        "it has no OpenGL 3.3 ({})",
        failure.map_or(String::new(), |error| error.to_string())
    )))
}

/// # Safety
///
/// `owner` must keep a context of `display` current on this thread.
unsafe fn load(display: &impl GlDisplay, owner: impl Any) -> Result<Gl, GlError> {
    let find = |name: &CStr| display.get_proc_address(name);
    // SAFETY: see above.
    Gl::new(Arc::new(unsafe { glow::Context::from_loader_function_cstr(find) }), &find, Rc::new(owner))
}
