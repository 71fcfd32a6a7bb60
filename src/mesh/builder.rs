//! Makes a mesh of the vertices and faces that a reader finds.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use glam::DVec3;

use super::{Material, Mesh, NORMAL, Result, Vertex, normals, polygon};
use crate::preset::{LoadError, Mode, limits};

/// What has no colour, in a mesh of which other parts have one.
pub const NO_COLOR: [u8; 4] = [204, 204, 204, 255];

/// How many variants of a vertex are searched for a match. Past them it is repeated, which does no harm.
const MOST_SEARCHED: usize = 12;

const NONE: u32 = u32::MAX;

/// What triangles are drawn with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Paint {
    /// One of the builder's.
    pub material: Option<usize>,
    /// A number that the materials with the same base-colour texture share.
    pub group: Option<usize>,
}

#[derive(Default)]
pub struct Builder {
    pub vertices: Vec<Vertex>,
    pub origin: DVec3,
    /// May stop short of the vertices.
    pub colors: Vec<[u8; 4]>,
    /// So may these.
    pub tangents: Vec<[f32; 4]>,
    pub has_uvs: bool,
    pub has_points: bool,
    pub materials: Vec<Material>,
    pub notes: BTreeSet<String>,
    triangles: Vec<u32>,
    lines: Vec<u32>,
    /// Where in `triangles` each paint takes over.
    runs: Vec<(usize, Paint)>,
    /// By vertex: the file's vertex that it is a variant of, or `NONE` while no face has asked for it.
    sources: Vec<u32>,
    /// By vertex: another variant of the same one.
    siblings: Vec<u32>,
}

/// Refuses a mesh that is too big, before there is room for it.
pub fn check_size(vertices: usize, indices: usize) -> Result<()> {
    Err(LoadError::OverLimit(match (limits::MESH_VERTICES, limits::VERTICES) {
        (most, _) if vertices > most => format!("it has {vertices} vertices, and the limit is {most}"),
        (_, most) if indices as u64 > most => format!("it needs {indices} indices, and the limit is {most}"),
        _ => return Ok(()),
    }))
}

impl Builder {
    pub fn new(vertices: Vec<Vertex>, origin: DVec3) -> Self {
        Self { vertices, origin, ..Self::default() }
    }

    /// The index of the file's vertex `source`, as one face has it. The first to ask keeps the file's number.
    #[inline]
    pub fn variant(&mut self, source: u32, vertex: Vertex, color: Option<[u8; 4]>) -> u32 {
        if self.sources.is_empty() {
            (self.sources, self.siblings) =
                (vec![NONE; self.vertices.len()], vec![NONE; self.vertices.len()]);
        }
        let mut index = source as usize;
        if self.sources[index] == NONE {
            (self.sources[index], self.vertices[index]) = (source, vertex);
        } else {
            for _ in 0..MOST_SEARCHED {
                let Some(known) = self.vertices.get(index) else { break };
                if known[NORMAL..] == vertex[NORMAL..] && self.color(index) == color.unwrap_or(NO_COLOR) {
                    return index as u32;
                }
                index = self.siblings[index] as usize;
            }
            index = self.vertices.len();
            let next = std::mem::replace(&mut self.siblings[source as usize], index as u32);
            self.vertices.push(vertex);
            self.sources.push(source);
            self.siblings.push(next);
        }
        if let Some(color) = color {
            self.colors.resize(self.colors.len().max(index + 1), NO_COLOR);
            self.colors[index] = color;
        }
        index as u32
    }

    fn color(&self, vertex: usize) -> [u8; 4] {
        self.colors.get(vertex).copied().unwrap_or(NO_COLOR)
    }

    /// For each vertex, whether no face has asked for it, once one has asked for any.
    pub fn unasked(&self) -> impl Iterator<Item = bool> {
        self.sources.iter().map(|&source| source == NONE)
    }

    /// For the triangles from here on.
    pub fn paint(&mut self, paint: Paint) {
        if self.runs.last().map_or(Paint::default(), |run| run.1) != paint {
            self.runs.push((self.triangles.len(), paint));
        }
    }

    /// A polygon, or with two corners a line.
    #[inline]
    pub fn face(&mut self, corners: &[u32]) -> Result<()> {
        match *corners {
            [] | [_] | [_, _] => self.line(corners),
            [a, b, c] => self.triangles.extend([a, b, c]),
            _ => polygon::triangulate(corners, &self.vertices, &mut self.triangles)?,
        }
        Ok(())
    }

    /// Every other triangle is turned round, so that all wind alike. Those that only join strips are dropped.
    pub fn strip(&mut self, corners: &[u32]) {
        for (nth, &[a, b, c]) in corners.array_windows().enumerate() {
            if a != b && b != c && c != a {
                self.triangles.extend(if nth % 2 == 0 { [a, b, c] } else { [b, a, c] });
            }
        }
    }

    pub fn fan(&mut self, corners: &[u32]) {
        self.triangles.extend(corners.windows(2).skip(1).flat_map(|edge| [corners[0], edge[0], edge[1]]));
    }

    pub fn line(&mut self, corners: &[u32]) {
        self.lines.extend(corners.windows(2).flatten());
    }

    /// Turns the triangles round that were added since there were so many indices.
    pub fn mirror_from(&mut self, indices: usize) {
        self.triangles[indices..].chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    }

    pub fn triangle_indices(&self) -> usize {
        self.triangles.len()
    }

    pub fn finish(self) -> Result<Mesh> {
        let Self { mut vertices, mut colors, mut notes, triangles, lines, .. } = self;
        let Self { origin, has_uvs, has_points, tangents, materials, runs, sources, .. } = self;
        if vertices.is_empty() {
            return Err("it has no vertices".into());
        }
        if !triangles.is_empty() && !lines.is_empty() {
            notes.insert("its lines, since it has triangles too".to_owned());
        }
        if has_points && !(triangles.is_empty() && lines.is_empty()) {
            notes.insert("its points, since it has lines or triangles too".to_owned());
        }
        let (mode, indices) = match (triangles.is_empty(), lines.is_empty()) {
            (false, _) => (Mode::Triangles, triangles),
            (true, false) => (Mode::Lines, lines),
            (true, true) => (Mode::Points, Vec::new()),
        };
        check_size(vertices.len(), indices.len())?;
        colors.resize(if colors.is_empty() { 0 } else { vertices.len() }, NO_COLOR);
        let mut has_normals = false;
        for vertex in &mut vertices {
            vertex[NORMAL..].iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
            has_normals |= !normals::is_missing(vertex);
        }
        let notes = notes.into_iter().collect();
        let mut mesh = Mesh {
            vertices,
            origin,
            indices,
            colors,
            mode,
            has_normals,
            has_uvs,
            materials,
            notes,
            ..Mesh::default()
        };
        if mode == Mode::Triangles {
            normals::fill_in(&mut mesh, |vertex| {
                sources.get(vertex as usize).map_or(vertex, |&source| source.min(vertex))
            });
            if has_uvs && !runs.is_empty() {
                sort_by_group(&mut mesh, &runs);
            }
        }
        mesh.has_tangents =
            tangents.len() == mesh.vertices.len() && tangents.iter().all(|tangent| tangent[3] != 0.0);
        mesh.own_tangents = tangents;
        mesh.vertices.shrink_to_fit();
        mesh.indices.shrink_to_fit();
        Ok(mesh)
    }
}

/// Brings the triangles of each base-colour texture together, so that one draw can take them. Other maps move
/// none, since presets hold counts and offsets into this order.
fn sort_by_group(mesh: &mut Mesh, runs: &[(usize, Paint)]) {
    let mut groups = BTreeMap::<_, Vec<(Range<usize>, _)>>::new();
    let ends = runs.iter().map(|run| run.0).chain([mesh.indices.len()]);
    for (&(start, paint), end) in
        [(0, Paint::default())].iter().chain(runs).zip(ends).filter(|(run, end)| run.0 < *end)
    {
        groups.entry(paint.group).or_default().push((start..end, paint.material));
    }
    let mut groups = Vec::from_iter(groups);
    // The first draw then reads the top of the table.
    groups.sort_by_key(|(group, runs)| group.map(|_| mesh.indices[runs[0].0.start]));
    let mut sorted = Vec::with_capacity(mesh.indices.len());
    for (run, material) in groups.into_iter().flat_map(|(_, runs)| runs) {
        let start = sorted.len();
        sorted.extend(&mesh.indices[run]);
        match mesh.runs.last_mut() {
            Some((last, known)) if *known == material => last.end = sorted.len(),
            _ => mesh.runs.push((start..sorted.len(), material)),
        }
    }
    mesh.indices = sorted;
}
