//! What the build takes from Khronos's registry: the recorder's hooks, and the names that Vertexlab shows.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};

/// Queries change nothing, so they have no hook. These tell which name a number stands for.
const LOOKUPS: [&str; 3] = ["glGetAttribLocation", "glGetUniformLocation", "glGetUniformBlockIndex"];

struct Parameter<'a> {
    name: &'a str,
    /// Such as `GLfloat`, with no `const` and no `*`.
    base: &'a str,
    stars: usize,
    is_const: bool,
    length: &'a str,
}

/// Each file's name and text.
pub fn files() -> [(&'static str, String); 3] {
    let registry = Document::parse(str::from_utf8(khronos_api::GL_XML).unwrap()).unwrap();
    let root = registry.root_element();
    let listed = |list, kind| {
        let versions = children(root, "feature").filter(|it| matches!(attribute(*it, "api"), "gl" | "gles2"));
        let items = versions.flat_map(move |it| children(it, list)).flat_map(move |it| children(it, kind));
        items.map(|item| attribute(item, "name"))
    };
    let is_query = |name: &str| name.starts_with("glGet") || name.starts_with("glIs");
    let standard: BTreeSet<&str> =
        listed("require", "command").filter(|name| !is_query(name) || LOOKUPS.contains(name)).collect();
    let commands = children(root, "commands").flat_map(|all| children(all, "command"));
    let commands: BTreeMap<&str, Node<'_, '_>> =
        commands.map(|command| (declared(child(command, "proto")).name, command)).collect();

    let functions = standard.iter().map(|name| {
        let described = parameters(commands[name]).map(|it| format!(" {}:{}", it.name, it.base));
        format!("{name}{}\n", described.collect::<String>())
    });
    let values = children(root, "enums").flat_map(|all| children(all, "enum"));
    let values: BTreeMap<_, _> = values.map(|it| (attribute(it, "name"), attribute(it, "value"))).collect();
    let constants = listed("require", "enum").filter(|name| !name.ends_with("_BIT"));
    let constants = constants.map(|name| format!("{} {name}\n", values[name]));

    // An extension's name for a standard function is recorded as that function.
    let hooked = commands.iter().filter_map(|(&name, &command)| {
        let alias = children(command, "alias").map(|alias| attribute(alias, "name"));
        Some((name, *[name].into_iter().chain(alias).find_map(|name| standard.get(name))?))
    });
    let hooks = hooked.enumerate().map(|(index, (name, standard))| hook(index, name, commands[standard]));
    [
        ("functions.txt", functions.collect()),
        ("constants.txt", constants.collect()),
        ("hooks.rs", format!("hooks! {{\n{}}}", hooks.collect::<String>())),
    ]
}

/// One line for the recorder's `hooks!`.
fn hook(index: usize, name: &str, command: Node<'_, '_>) -> String {
    let (all, result): (Vec<_>, _) = (parameters(command).collect(), declared(child(command, "proto")));
    let describe = |(nth, parameter): (usize, &Parameter<'_>)| {
        let content = content(parameter, &all, result.name);
        format!("a{nth} {:?} {} = {content}", parameter.name, rust_type(parameter))
    };
    let described: Vec<String> = all.iter().enumerate().map(describe).collect();
    format!("{index} {name} {:?} ({}) {};\n", result.name, described.join(", "), rust_type(&result))
}

/// The recorder's `Content` for a parameter. The registry lacks many lengths, which then go by the parameters' names.
fn content(parameter: &Parameter<'_>, all: &[Parameter<'_>], function: &str) -> String {
    let position = |names: &[&str]| all.iter().position(|other| names.contains(&other.name));
    let is_read = parameter.is_const || function.starts_with("glGen") || function.starts_with("glCreate");
    let (count, times) = parameter.length.split_once('*').unwrap_or((parameter.length, "1"));
    let length = match position(&[count]).or(position(&["n", "count", "drawcount"]).filter(|_| times == "1"))
    {
        _ if count.parse::<usize>().is_ok() => format!("Length::Fixed({count})"),
        _ if let Some(count) = position(&["drawcount"]) => format!("Length::Times({count}, 1)"),
        Some(count) => format!("Length::Times({count}, {times})"),
        None if position(&["pname", "drawbuffer"]).is_some() => "Length::OfSetting".to_owned(),
        None => String::new(),
    };
    match (parameter.base, parameter.stars, parameter.name) {
        (_, stars, _) if stars == 0 || !is_read => "Content::Number".to_owned(),
        ("GLchar", 1, "name" | "uniformBlockName") => "Content::Text".to_owned(),
        ("GLchar", 2, _) => "Content::Texts".to_owned(),
        ("void", 1, "pixels") => "Content::Pixels".to_owned(),
        ("void", 1, "data") if position(&["type"]).is_none() => "Content::Bytes".to_owned(),
        ("void" | "GLchar", 1, _) => "Content::Number".to_owned(),
        _ if length.is_empty() => "Content::Number".to_owned(),
        _ => {
            let element = rust_type(&Parameter { stars: parameter.stars - 1, ..*parameter });
            format!("Content::Numbers(read::<{element}>, {length})")
        }
    }
}

fn rust_type(parameter: &Parameter<'_>) -> &'static str {
    match parameter.base {
        _ if parameter.stars > 0 => "usize",
        "void" => "()",
        "GLboolean" | "GLubyte" => "u8",
        "GLbyte" => "i8",
        "GLshort" => "i16",
        "GLushort" => "u16",
        "GLint" | "GLsizei" => "i32",
        "GLuint" | "GLenum" | "GLbitfield" => "u32",
        "GLfloat" => "f32",
        "GLdouble" => "f64",
        "GLuint64" => "u64",
        "GLintptr" | "GLsizeiptr" => "isize",
        "GLsync" | "GLDEBUGPROC" => "usize",
        other => panic!("the registry has a new type, {other}"),
    }
}

fn parameters<'a>(command: Node<'a, '_>) -> impl Iterator<Item = Parameter<'a>> {
    children(command, "param").map(declared)
}

/// A parameter, or a function with its result.
fn declared<'a>(node: Node<'a, '_>) -> Parameter<'a> {
    let words: String = node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
    Parameter {
        name: child(node, "name").text().unwrap(),
        base: children(node, "ptype").find_map(|base| base.text()).unwrap_or("void"),
        stars: words.matches('*').count(),
        is_const: words.contains("const"),
        length: attribute(node, "len"),
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn child<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> Node<'a, 'i> {
    children(node, tag).next().unwrap()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}
