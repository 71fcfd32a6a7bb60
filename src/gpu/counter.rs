//! Counting what a draw does, with a query.

use std::rc::Rc;

use glow::HasContext;

use super::Gl;

/// Asking for the result waits for the GPU, so it is kept apart from running the query.
pub struct Counter {
    gl: Rc<Gl>,
    query: Option<glow::Query>,
    /// The result, where there is no query.
    known: usize,
}

impl Counter {
    pub fn run(gl: &Rc<Gl>, kind: u32, draw: impl FnOnce()) -> Self {
        // SAFETY: see the module.
        unsafe {
            let query = gl.create_query().ok().inspect(|&query| gl.begin_query(kind, query));
            draw();
            gl.end_query(kind);
            Self { gl: Rc::clone(gl), query, known: 0 }
        }
    }

    pub fn known(gl: &Rc<Gl>, known: usize) -> Self {
        Self { gl: Rc::clone(gl), query: None, known }
    }

    pub fn result(&self) -> usize {
        // SAFETY: see the module.
        self.query
            .map_or(self.known, |query| unsafe { self.gl.get_query_parameter_u32(query, glow::QUERY_RESULT) }
                as usize)
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        // SAFETY: see the module.
        self.query.inspect(|&query| unsafe { self.gl.delete_query(query) });
    }
}
