//! The values and the cameras that draws share by name.

use super::{Draw, Preset, Uniform};

impl Draw {
    /// Whether it takes anything from the entry of `cameras` with that name.
    pub fn uses_camera(&self, name: &str) -> bool {
        let names_it = |source: &Uniform| matches!(source, Uniform::Camera(camera, _) if camera == name);
        self.camera.as_deref() == Some(name) || self.uniforms.values().any(names_it)
    }
}

impl Preset {
    /// Renames an entry of `values`, and with it everything that names it.
    pub fn rename_value(&mut self, old: &str, new: &str) {
        let value = self.values.remove(old);
        self.values.extend(value.map(|value| (new.to_owned(), value)));
        for source in self.draws.iter_mut().flat_map(|draw| draw.uniforms.values_mut()) {
            if matches!(source, Uniform::Shared(name) if name == old) {
                *source = Uniform::Shared(new.to_owned());
            }
        }
    }

    /// Likewise for an entry of `cameras`.
    pub fn rename_camera(&mut self, old: &str, new: &str) {
        let camera = self.cameras.remove(old);
        self.cameras.extend(camera.map(|camera| (new.to_owned(), camera)));
        for draw in &mut self.draws {
            let of_uniforms = draw.uniforms.values_mut().filter_map(|source| match source {
                Uniform::Camera(name, _) => Some(name),
                _ => None,
            });
            of_uniforms
                .chain(&mut draw.camera)
                .filter(|name| *name == old)
                .for_each(|name| new.clone_into(name));
        }
    }

    /// Removes an entry of `values`. Each uniform that took it keeps a copy.
    pub fn remove_value(&mut self, name: &str) {
        let Some(numbers) = self.values.remove(name) else { return };
        for source in self.draws.iter_mut().flat_map(|draw| draw.uniforms.values_mut()) {
            if matches!(source, Uniform::Shared(shared) if shared == name) {
                *source = Uniform::Value(numbers.clone());
            }
        }
    }

    /// Removes an entry of `cameras`. Whatever named it goes as if it named none.
    pub fn remove_camera(&mut self, name: &str) {
        self.cameras.remove(name);
        for draw in &mut self.draws {
            draw.camera.take_if(|camera| camera == name);
            for source in draw.uniforms.values_mut() {
                if let Uniform::Camera(camera, taken) = source
                    && camera == name
                {
                    *source = (**taken).clone();
                }
            }
        }
    }
}
