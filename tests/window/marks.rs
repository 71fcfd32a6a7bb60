//! The table of marks.

use crate::support::{Lab, TRIANGLE};

fn order(lab: &Lab) -> Vec<String> {
    lab.names().iter().filter_map(|name| Some(name.strip_prefix("The work of ")?.to_owned())).collect()
}

#[test]
fn the_marks_sort_and_a_click_opens_a_copy_of_the_answer() {
    let task = r#"exercise: (solution: [Set("draws[0].attributes[1].offset", 8)]), title:"#;
    let start = TRIANGLE.replace("offset: 8", "offset: 4");
    let mut lab = Lab::with(&start.replace("title:", task));
    lab.write("class/a.ron", TRIANGLE);
    lab.write("class/b.ron", &start);
    lab.write("class/c.pdf", "%PDF");
    lab.choose(&["File", "Grade a folder of answers…"]);
    lab.paste("Path", lab.path("class").to_str().unwrap());
    lab.click("Grade");
    lab.wait_for("1 of 3 passed");
    assert!(
        lab.value("The work of a")
            .contains("pass, 10 of 10. `draws[shaded].attributes[a_color].offset`: `4` → `8`")
    );
    assert!(lab.value("The work of b").contains("Nothing was changed"));
    assert!(lab.read("class/marks-feedback/feedback-a.html").contains("10 of 10 points"));

    lab.click("Sort by Points");
    assert_eq!(order(&lab), ["c", "b", "a"]);
    lab.click("Sort by Points");
    assert_eq!(order(&lab), ["a", "b", "c"]);

    lab.click("The work of a");
    lab.rest();
    assert_eq!((lab.draw().attributes[1].offset, lab.file()), (8, None));
    lab.assert_shows("The answer of a");
    lab.click("The work of b");
    assert_eq!(lab.draw().attributes[1].offset, 4);

    // The exercise still decides, and not the answer that is open.
    lab.choose(&["File", "Grade a folder of answers…"]);
    lab.paste("Path", lab.path("class").to_str().unwrap());
    lab.click("Grade");
    assert!(lab.read("class/marks2-feedback/feedback-a.html").contains("<h1>Sample</h1>"));
}
