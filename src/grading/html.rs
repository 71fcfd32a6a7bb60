//! The marks as one page that needs no other file and runs no script.

use super::{Figure, Row, Task, summary};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub fn is_report(text: &str) -> bool {
    text.starts_with("<!DOCTYPE html>") && text.contains(POLICY)
}

pub fn report(task: &Task, rows: &[Row]) -> String {
    let link = |(number, row): (usize, &Row)| {
        let (name, result) = (escaped(&row.student.name), row.mark.result());
        format!(
            "<li><span class=\"{result}\">{result}</span> <a href=\"#s{number}\">{name}</a> {}</li>\n",
            row.points()
        )
    };
    let index: String = rows.iter().enumerate().map(link).collect();
    let sections = rows.iter().enumerate().map(|(number, row)| section(task, number, row, &row.remarks()));
    page(
        task,
        &format!("<p>{}</p>\n<ul class=\"index\">\n{index}</ul>", summary(rows)),
        &sections.collect::<String>(),
    )
}

/// For the student, and so with no word of the others.
pub fn feedback(task: &Task, row: &Row) -> String {
    page(task, "", &section(task, 0, row, &[]))
}

fn page(task: &Task, introduction: &str, sections: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
{goal}<div>
<h1>{title}</h1>
{introduction}
</div>
</header>
{sections}</body>
</html>
"#,
        title = escaped(&task.title),
        style = include_str!("report.css"),
        goal = task.goal.as_ref().map(figure).unwrap_or_default(),
    )
}

fn section(task: &Task, number: usize, row: &Row, remarks: &[String]) -> String {
    let Row { file, student, mark, .. } = row;
    let list = |heading: &str, items: &[String]| {
        let items: String = items.iter().map(|item| format!("<li>{}</li>\n", with_code(item))).collect();
        if items.is_empty() { items } else { format!("<h3>{heading}</h3>\n<ul>\n{items}</ul>\n") }
    };
    let points = mark.is_judged.then(|| format!(": {} of {} points", mark.points, task.most_points));
    let unchanged = ["Nothing.".to_owned()];
    let changes =
        mark.changes.as_deref().map(|changes| if changes.is_empty() { &unchanged[..] } else { changes });
    let lists = [
        list("What is wrong", &mark.faults),
        list("Why", &mark.causes),
        list("Changed from the start", changes.unwrap_or_default()),
        list("Also", remarks),
    ];
    format!(
        "<section id=\"s{number}\">\n<h2><span class=\"{result}\">{result}</span> {}{} <small>{}</small></h2>\n{}<div>\n{}</div>\n</section>\n",
        escaped(&student.name),
        points.unwrap_or_default(),
        escaped(file),
        mark.pictures.iter().map(figure).collect::<String>(),
        lists.concat(),
        result = mark.result(),
    )
}

fn figure(Figure { caption, png }: &Figure) -> String {
    let (caption, png) = (escaped(caption), escaped(png));
    format!(
        "<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{png}\"><figcaption>{caption}</figcaption></figure>\n"
    )
}

/// What stands in backticks is code.
fn with_code(text: &str) -> String {
    let parts = text.split('`').map(escaped).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("<code>{part}</code>") } else { part }).collect()
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
