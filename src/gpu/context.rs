//! An OpenGL context that is known to be good enough.

use std::{
    any::Any,
    ffi::{CStr, c_void},
    ops::Deref,
    rc::Rc,
    sync::Arc,
};

use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::storage::ProgramQueries;
use crate::glsl::Support;

const ADVICE: &str = if cfg!(target_os = "linux") {
    "Vertexlab needs OpenGL 3.3. Install your graphics card's driver, or Mesa, which also draws without a card \
     (Debian and Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri). With Mesa and an old card, set \
     LIBGL_ALWAYS_SOFTWARE=1."
} else {
    "Vertexlab needs OpenGL 3.3. Install the newest driver for your graphics card. In a virtual machine or a \
     remote desktop, turn 3D acceleration on."
};

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum GlError {
    #[error("no OpenGL context could be made: {0}\n{ADVICE}")]
    Missing(String),
    #[error("the graphics driver offers only {0}\n{ADVICE}")]
    TooOld(String),
    #[error("the graphics driver cannot {0}")]
    Refused(String),
    #[error("{0}")]
    OverLimit(String),
}

/// Which driver a context belongs to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct About {
    /// For example `OpenGL 4.5 core`.
    pub name: String,
    /// The driver's own words for the graphics card, for its maker, and for its version.
    pub device: String,
    pub vendor: String,
    pub version: String,
    /// The newest desktop GLSL, such as 450.
    pub glsl: u32,
}

pub struct Gl {
    context: Arc<glow::Context>,
    /// glow lacks this call, and the fixed restart index that it does have needs OpenGL 4.3.
    pub(super) primitive_restart_index: unsafe extern "system" fn(u32),
    /// More that glow lacks, where the driver has OpenGL 4.3.
    pub(super) program_queries: Option<ProgramQueries>,
    pub(super) support: Support,
    /// Whatever must live for as long as the context is used. Being an `Rc`, it also ties this to its thread.
    _owner: Rc<dyn Any>,
}

impl Gl {
    /// `context` must be the one that is current on this thread, and `load` must find its functions.
    pub fn new(
        context: Arc<glow::Context>,
        load: &dyn Fn(&CStr) -> *const c_void,
        owner: Rc<dyn Any>,
    ) -> Result<Self, GlError> {
        let glow::Version { major, minor, is_embedded, .. } = *context.version();
        let restart = load(c"glPrimitiveRestartIndex");
        if is_embedded || (major, minor) < (3, 3) || restart.is_null() {
            return Err(GlError::TooOld(format!(
                "OpenGL{} {major}.{minor}",
                if is_embedded { " ES" } else { "" }
            )));
        }
        // SAFETY: OpenGL 3.1 defines the function with this signature, and it is not null.
        let primitive_restart_index =
            unsafe { std::mem::transmute::<*const c_void, unsafe extern "system" fn(u32)>(restart) };
        // SAFETY: see the module.
        let language = unsafe { context.get_parameter_string(glow::SHADING_LANGUAGE_VERSION) };
        let desktop =
            language.get(..4).and_then(|number| number.replace('.', "").parse().ok()).unwrap_or(330);
        let support = Support { desktop, extensions: context.supported_extensions().clone() };
        let program_queries = ((major, minor) >= (4, 3)).then(|| ProgramQueries::load(load)).flatten();
        Ok(Self { context, primitive_restart_index, program_queries, support, _owner: owner })
    }

    pub fn about(&self) -> About {
        // SAFETY: see the module.
        let [vendor, version] =
            [glow::VENDOR, glow::VERSION].map(|name| unsafe { self.get_parameter_string(name) });
        let name = format!("OpenGL {}.{} core", self.version().major, self.version().minor);
        About { name, device: self.device(), vendor, version, glsl: self.support.desktop }
    }

    /// Whether the graphics card has been reset, which takes all that the context held.
    pub fn is_lost(&self) -> bool {
        // SAFETY: see the module.
        unsafe { self.get_error() == glow::CONTEXT_LOST }
    }

    /// Mesa's software driver, which has faults of its own to steer round.
    pub(super) fn is_llvmpipe(&self) -> bool {
        self.device().starts_with("llvmpipe")
    }

    /// Mesa's reference driver draws nothing if a fragment shader reads `gl_PrimitiveID` with no geometry shader.
    pub(super) fn lacks_primitive_id(&self) -> bool {
        self.device() == "softpipe"
    }

    /// The driver's name for the graphics card.
    pub fn device(&self) -> String {
        // SAFETY: see the module.
        unsafe { self.get_parameter_string(glow::RENDERER) }
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context
    }
}
