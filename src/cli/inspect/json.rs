//! `inspect --json`. Lists are written as they are made, since they can run to millions of entries.

use std::{
    io::{self, Write},
    ops::Range,
};

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Listing, Pixel, write_each};
use crate::trace::{Fetched, Records};

/// JSON has no NaN or infinity, so those are the strings that JavaScript and Python read as them.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            number if number.is_nan() => serializer.serialize_str("NaN"),
            number if number.is_infinite() => {
                serializer.serialize_str(if number > 0.0 { "Infinity" } else { "-Infinity" })
            }
            number if number.fract() == 0.0 && number.abs() < 1e10 => serializer.serialize_i64(number as i64),
            number => serializer.serialize_f32(number as f32),
        }
    }
}

fn numbers(values: impl IntoIterator<Item = f64>) -> Vec<Number> {
    values.into_iter().map(Number).collect()
}

/// An object whose keys keep their order.
struct Object<'a, T>(Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        self.0.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

#[derive(Serialize)]
struct Input {
    start: Option<usize>,
    length: usize,
    value: Option<Vec<Number>>,
}

#[derive(Serialize)]
struct Vertex<'a> {
    instance: u32,
    index: u32,
    inputs: Object<'a, Input>,
    outputs: Object<'a, Vec<Number>>,
}

fn outputs(records: &Records, vertex: usize) -> Object<'_, Vec<Number>> {
    Object(
        records
            .outputs()
            .map(|(column, output)| (output.name.as_str(), numbers(records.value(column, vertex))))
            .collect(),
    )
}

pub fn listing(
    out: &mut impl Write,
    Listing { table, rows, shapes, fragments }: &Listing<'_>,
) -> io::Result<()> {
    let trace = table.trace;
    let vertex = |row| {
        let (instance, index) = (trace.place(row).0, trace.vertex(row));
        let input = |Fetched { bytes, value }| Input {
            start: bytes.as_ref().map(|bytes| bytes.start),
            length: bytes.map_or(0, |bytes| bytes.len()),
            value: value.map(numbers),
        };
        let inputs = table
            .inputs
            .iter()
            .map(|column| (column.name.as_str(), input(column.fetch(table.scene, index, instance))));
        Vertex {
            instance,
            index,
            inputs: Object(inputs.collect()),
            outputs: outputs(&trace.capture.vertices, row),
        }
    };
    let shape =
        |shape| trace.corners(shape).map(|corner| outputs(trace.rasterized(), corner)).collect::<Vec<_>>();
    write!(out, "{{\"vertices\": ")?;
    list(out, rows, vertex)?;
    write!(out, ",\n\"emitted\": ")?;
    list(out, shapes, shape)?;

    let funnel = trace.funnel;
    let counts = Object(vec![
        ("vertices", Some(funnel.vertices)),
        ("primitives", Some(funnel.primitives.0)),
        ("emitted", funnel.emitted.map(|(shapes, _)| shapes)),
        ("clipped", Some(funnel.clipped)),
        ("culled", Some(funnel.culled)),
        ("fragments", Some(*fragments)),
    ]);
    writeln!(out, ",\n\"funnel\": {}}}", serde_json::to_string(&counts)?)
}

/// One entry to a line.
fn list<T: Serialize>(
    out: &mut impl Write,
    range: &Range<usize>,
    entry: impl Fn(usize) -> T + Sync,
) -> io::Result<()> {
    write!(out, "[")?;
    write_each(out, range, |text, index| {
        text.extend(if index == range.start { &b"\n  "[..] } else { b",\n  " });
        Ok(serde_json::to_writer(text, &entry(index))?)
    })?;
    write!(out, "]")
}

#[derive(Serialize)]
struct Winner<'a> {
    color: [u8; 3],
    draw: Option<usize>,
    instance: Option<u32>,
    primitive: Option<usize>,
    emitted: Option<usize>,
    indices: &'a [u32],
    weights: Vec<Number>,
    inputs: Object<'a, Vec<Number>>,
    variables: Vec<Variable<'a>>,
}

#[derive(Serialize)]
struct Variable<'a> {
    name: &'a str,
    line: u32,
    value: Vec<Number>,
}

pub fn pixel(out: &mut impl Write, pixel: &Pixel) -> io::Result<()> {
    let report = pixel.winner.as_ref().map(|(report, _)| report);
    let inputs = report.into_iter().flat_map(|report| &report.inputs);
    let variables = pixel.variables.iter().map(|variable| Variable {
        name: &variable.name,
        line: variable.line,
        value: numbers(variable.value.numbers.iter().copied()),
    });
    let winner = Winner {
        color: pixel.color,
        draw: report.map(|report| report.hit.draw),
        instance: report.map(|report| report.hit.instance),
        primitive: report.map(|report| report.hit.primitive),
        emitted: pixel
            .winner
            .as_ref()
            .filter(|(_, trace)| trace.has_geometry())
            .map(|(report, _)| report.shape),
        indices: report.map_or(&[], |report| &report.vertices),
        weights: numbers(report.into_iter().flat_map(|report| &report.corners).map(|(_, weight)| *weight)),
        inputs: Object(inputs.map(|(name, value)| (name.as_str(), numbers(value.iter().copied()))).collect()),
        variables: variables.collect(),
    };
    writeln!(out, "{}", serde_json::to_string(&winner)?)
}
