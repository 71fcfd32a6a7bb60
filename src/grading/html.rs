//! The marks as one page that needs no other file and runs no script.

use super::{Figure, Mark, Task, summary};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub fn is_report(text: &str) -> bool {
    text.starts_with("<!DOCTYPE html>") && text.contains(POLICY)
}

pub fn report(task: &Task, rows: &[(String, Mark)]) -> String {
    let first = rows.first().map_or("", |(name, _)| name.as_str());
    let mut folders = first.rmatch_indices(['/', '\\']).map(|(at, _)| &first[..=at]);
    let shared =
        folders.find(|&folder| rows.iter().all(|(name, _)| name.starts_with(folder))).map_or(0, str::len);
    let numbered = || rows.iter().enumerate();
    let index: String = numbered()
        .map(|(number, (name, mark))| {
            let (name, result) = (escaped(&name[shared..]), mark.result());
            format!("<li><span class=\"{result}\">{result}</span> <a href=\"#s{number}\">{name}</a></li>\n")
        })
        .collect();
    let sections: String = numbered().map(|(number, (name, mark))| section(number, name, mark)).collect();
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
<p>{summary}</p>
<ul class="index">
{index}</ul>
</div>
</header>
{sections}</body>
</html>
"#,
        title = escaped(&task.title),
        style = include_str!("report.css"),
        goal = task.goal.as_ref().map(figure).unwrap_or_default(),
        summary = summary(rows),
    )
}

fn section(number: usize, name: &str, mark: &Mark) -> String {
    let list = |heading: &str, items: &[String]| {
        let items: String = items.iter().map(|item| format!("<li>{}</li>\n", with_code(item))).collect();
        if items.is_empty() { items } else { format!("<h3>{heading}</h3>\n<ul>\n{items}</ul>\n") }
    };
    format!(
        "<section id=\"s{number}\">\n<h2><span class=\"{result}\">{result}</span> {}</h2>\n{}<div>\n{}{}</div>\n</section>\n",
        escaped(name),
        mark.pictures.iter().map(figure).collect::<String>(),
        list("What is wrong", &mark.faults),
        list("Why", &mark.causes),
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

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
