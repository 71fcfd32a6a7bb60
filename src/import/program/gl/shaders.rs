//! GLSL, be it in a string or in a file that the program opens.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{Gl, Id};
use crate::{
    import::{
        Input, Kind,
        code::{Heap, Name, Span, Value, among, hints},
        input::stage_of_code,
        program::files,
    },
    preset::{Aspect, Stage, limits},
};

/// How many strings a program may hand to one `glShaderSource`.
const MOST_PIECES: usize = 32;

const EXTENSIONS: &str = "vert frag geom tesc tese tcs tes glsl vs fs gs vsh fsh gsh vp fp vertexshader fragmentshader vertex fragment \
                          shader glslv glslf vshader fshader txt";

#[derive(Clone)]
pub struct Shader {
    pub stage: Option<Stage>,
    pub glsl: Option<Rc<Glsl>>,
}

pub struct Glsl {
    pub text: Name,
    /// `None` for a shader that is written in the program.
    pub file: Option<Input>,
    /// Where the shader starts in the program; the default span for a file.
    pub at: Span,
}

#[derive(Default)]
pub struct Shaders {
    pub all: HashMap<Id, Shader>,
    /// The shader files that the program has opened, and whether each has been put to use.
    opened: Vec<(Rc<Glsl>, bool)>,
}

pub fn is_glsl(text: &str) -> bool {
    text.len() as u64 <= limits::SHADER_BYTES
        && text.contains("main")
        && (text.contains("void") || text.contains("#version"))
}

impl Glsl {
    pub fn inline(text: Name, at: Span) -> Rc<Self> {
        Rc::new(Self { text, file: None, at })
    }

    pub fn of_file(path: &Path) -> Option<Rc<Self>> {
        let input = files::read(path, Kind::Shader).filter(|input| is_glsl(&input.text))?;
        Some(Rc::new(Self { text: (*input.text).into(), file: Some(input), at: Span::default() }))
    }

    /// Whether the shader needs nothing put in front of it, or into it.
    pub fn is_whole(&self) -> bool {
        self.text.contains("#version") && !self.text.contains("#include") && !self.text.contains("%s")
    }

    /// The shader's stage, by its file's name, or else by what it does.
    pub fn stage(&self) -> Stage {
        let path = self.file.as_ref().and_then(|input| input.path.as_deref());
        match path.and_then(Path::extension).and_then(|extension| extension.to_str()).unwrap_or_default() {
            extension if extension.starts_with('v') => Stage::Vertex,
            extension if extension.starts_with('f') => Stage::Fragment,
            _ => stage_of_code(&self.text),
        }
    }
}

impl Gl<'_> {
    /// A file that the program opens. One that is not where the program says may be why its window is black.
    pub fn find_file(&mut self, name: &str, at: Span) -> Option<PathBuf> {
        let file = self.files.find(name)?;
        if !self.files.leads_to(name, &file) {
            let text = format!(
                "`{}` for `{name}`, a path that leads nowhere from the program's folder",
                file.file_name()?.display()
            );
            self.assumed(Aspect::Values, at, text);
        }
        Some(file)
    }

    /// The GLSL that a text is, or that is in the file or the page's element that it names.
    pub(super) fn glsl(&mut self, value: &Value, heap: &Heap) -> Option<Rc<Glsl>> {
        let Value::Text(text, at) = value else { return None };
        heap.spend(text.len() / 64)?;
        if let Some((opened, _)) = self.shaders.opened.iter().find(|(opened, _)| opened.text == *text) {
            return Some(opened.clone());
        }
        if is_glsl(text) {
            return Some(Glsl::inline(text.clone(), *at));
        }
        if let Some(script) =
            self.element(text).filter(|element| is_glsl(&self.files.source.text[element.content.clone()]))
        {
            let at = Span::from(script.content.clone());
            return Some(Glsl::inline(self.files.source.slice(at).into(), at));
        }
        let extension = text.rsplit_once('.').filter(|_| !text.contains('\n'))?.1.to_lowercase();
        (among(&extension, EXTENSIONS) && self.shaders.opened.len() < 200).then_some(())?;
        heap.spend(1000)?;
        let Some(glsl) = self.find_file(text, *at).and_then(|path| Glsl::of_file(&path)) else {
            if extension != "txt" || hints(text, "shader vert frag") {
                let text = format!("the shader `{text}`, which is not beside the program");
                self.left_out(Aspect::State, *at, text);
            }
            return None;
        };

        self.shaders.opened.push((glsl.clone(), false));
        Some(glsl)
    }

    /// What `glShaderSource` is given. Reading a file is seldom followed to its end, so where that is
    /// no GLSL, it is the first file of its stage that has been opened and not used.
    pub(super) fn shader_source(
        &mut self,
        stage: Option<Stage>,
        value: &Value,
        heap: &Heap,
        at: Span,
    ) -> Option<Rc<Glsl>> {
        let pieces = heap.leaves(&heap.target(value), 2)?;
        let texts: Option<Vec<&str>> = pieces.iter().map(|piece| piece.text().map(|text| &**text)).collect();
        let written = texts.zip(pieces.first()).and_then(|(texts, first)| {
            let Value::Text(_, at) = first else { return None };
            let text: Name = texts.concat().into();
            let is_code = self.shaders.opened.is_empty() && text.contains(['{', ';']);
            self.glsl(&Value::Text(text.clone(), *at), heap).or(is_code.then(|| Glsl::inline(text, *at)))
        });
        let opened = &mut self.shaders.opened;
        let position = match &written {
            Some(written) => opened.iter().position(|(glsl, _)| Rc::ptr_eq(glsl, written)),
            None => {
                let fits = |glsl: &Glsl| stage.is_none_or(|stage| glsl.stage() == stage);
                let unused = opened.iter().position(|(glsl, is_used)| !is_used && fits(glsl));
                unused.or_else(|| opened.iter().rposition(|(glsl, _)| fits(glsl)))
            }
        };
        let Some((glsl, is_used)) = position.map(|position| &mut opened[position]) else { return written };
        *is_used = true;
        let glsl = glsl.clone();
        // An array of characters is one piece, where an array of strings is several.
        let is_one_piece = !(2..=MOST_PIECES).contains(&pieces.len());
        let is_whole = is_one_piece && glsl.is_whole();
        if written.is_none() && !is_whole {
            let text = "a shader file as it stands, though the program may add lines to it";
            self.assumed(Aspect::Shaders, at, text);
        }
        Some(glsl)
    }
}
