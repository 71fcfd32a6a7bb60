//! A context with no window and no display, through an EGL device.

use super::{Gl, GlError};

/// Makes a context and makes it current on this thread, which must not have one yet.
#[cfg(not(target_vendor = "apple"))]
pub fn headless() -> Result<Gl, GlError> {
    use std::{rc::Rc, sync::Arc};

    use glutin::{
        api::egl::{device::Device, display::Display},
        config::{ConfigSurfaceTypes, ConfigTemplateBuilder},
        context::{ContextApi, ContextAttributesBuilder, GlProfile, Version},
        display::GlDisplay,
    };

    let missing = |error: glutin::error::Error| GlError::Missing(format!("EGL says: {error}"));
    let on_device = |device: Device| {
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .build(None);
        // SAFETY: no native display or window is involved, and the context is current before it is loaded.
        unsafe {
            let display = Display::with_device(&device, None).map_err(missing)?;
            let config = display.find_configs(template).map_err(missing)?.next();
            let config =
                config.ok_or_else(|| GlError::Missing("the EGL device has no configuration".to_owned()))?;
            let context = display.create_context(&config, &attributes).map_err(missing)?;
            let context = context.make_current_surfaceless().map_err(missing)?;
            let load = |name: &std::ffi::CStr| display.get_proc_address(name);
            Gl::new(Arc::new(glow::Context::from_loader_function_cstr(load)), &load, Rc::new(context))
        }
    };
    let mut failure = GlError::Missing("EGL lists no device".to_owned());
    for device in Device::query_devices().map_err(missing)? {
        match on_device(device) {
            Ok(gl) => return Ok(gl),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

#[cfg(target_vendor = "apple")]
pub fn headless() -> Result<Gl, GlError> {
    Err(GlError::Missing("this system has no EGL".to_owned()))
}
