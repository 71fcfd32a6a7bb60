//! Work must be right for every value of an input, and at every time.

use super::*;

/// A triangle that is moved to the right by this expression.
fn moved(by: &str, value: f64) -> Preset {
    let preset = rows(TRIANGLE, &format!(r#"uniforms: {{"shift": Value([{value}])}}"#));
    with(
        &preset,
        &[
            ("uniform float time;", "uniform float time, shift;"),
            ("vec4(p, 0, 1)", &format!("vec4(p.x + {by}, p.y, 0, 1)")),
        ],
    )
}

fn shifting(checks: &str) -> Preset {
    let exercise = format!(
        r#"format: 1, exercise: (checks: ({checks}), solution: [Replace("draws[0].vertex", "0.0 * shift", "shift")]),"#
    );
    with(&moved("0.0 * shift", 0.2), &[("format: 1,", &exercise)])
}

#[test]
fn an_input_is_set_by_the_judge_wherever_its_slider_was_left() {
    let work = [
        (moved("shift", 0.2), ""),
        (moved("shift", -0.7), ""),
        (moved("0.2", 0.2), "`shift` ="),
        (moved("0.4 - shift", 0.2), "`shift` ="),
        (moved("-shift", -0.2), "differ"),
    ];
    check(&shifting(""), &work);
    let mut lab = Lab::new();
    let copy = preset::read(&preset::write(&strip(&shifting(""), &mut lab.0).unwrap())).unwrap();
    check_by(&mut lab, &copy, &work.map(|(work, fault)| (work, if fault.is_empty() { "" } else { " " })));
}

#[test]
fn the_teacher_may_change_an_input_s_range_or_untick_it() {
    check(&shifting(""), &[(moved("abs(shift)", 0.2), "")]);
    check(&shifting(r#"inputs: {"shift": Range(-0.3, 0.3)}"#), &[(moved("abs(shift)", 0.2), "`shift` = -")]);
    check(
        &shifting(r#"inputs: {"shift": Off}"#),
        &[(moved("0.2", 0.2), ""), (moved("shift", 0.3), "differ")],
    );
}

#[test]
fn a_short_blink_and_a_spell_of_a_few_seconds_are_seen() {
    let hidden = |when: &str| moved(&format!("({when} ? 9.0 : 0.0)"), 0.0);
    let spells = (0..12).map(|nth| format!("time > {0}.0 && time < {0}.0 + 3.0", 1 + 4 * nth));
    let blinks =
        ["1.0", "2.0", "0.5", "3.0", "6.2832"].map(|period| format!("fract(time / {period}) > 0.85"));
    let mut lab = Lab::new();
    for when in spells.chain(blinks) {
        check_by(&mut lab, &hidden(&when), &[(hidden(&when), ""), (hidden("time < 0.0"), " ")]);
    }
}

#[test]
fn a_verdict_counts_the_goal_s_points_and_calls_nothing_missing_extra() {
    let points = |count: usize| {
        with(&rows(TRIANGLE, &format!("mode: Points, count: {count}")), &[("Size = 1.0", "Size = 12.0")])
    };
    check(&points(3), &[(points(1), "You have 1 point; the goal has 3")]);
    let mut lab = Lab::new();
    let verdict = Judge::new(&points(3), &mut lab.0).unwrap().judge(&points(2), &mut lab.0);
    let fault = verdict.faults().next().unwrap();
    let [x, y] = fault.place.unwrap();
    assert!(
        !fault.message.contains("extra") && (x - 0.6).abs() < 0.05 && (y + 0.5).abs() < 0.05,
        "{fault:?}"
    );
}

#[test]
fn either_side_of_a_switch_is_right_at_its_instant() {
    let shown = |when: &str| moved(&format!("({when} ? 0.0 : 9.0)"), 0.0);
    let work = [(shown("fract(time) < 0.5"), ""), (shown("fract(time) > 0.5"), " ")];
    check(&shown("sin(6.2831853 * time) > 0.0"), &work);
}

#[test]
fn a_light_goes_behind_and_a_matrix_moves() {
    let cases = [
        ("vec3 light", "0, 0, 1", "max(light.z, 0.0) * 0.3", "abs(light.z) * 0.3"),
        (
            "mat4 place",
            "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1",
            "(place * vec4(p, 0, 1)).x",
            "(mat2(place) * p).x",
        ),
        ("float degrees_", "0", "0.3 * cos(radians(degrees_))", "0.3"),
    ];
    for (declaration, value, right, wrong) in cases {
        let name = declaration.split(' ').nth(1).unwrap();
        let by = |sum: &str| {
            let preset = rows(TRIANGLE, &format!(r#"uniforms: {{"{name}": Value([{value}])}}"#));
            with(
                &preset,
                &[
                    ("void main", &format!("uniform {declaration}; void main")),
                    ("vec4(p, 0, 1); }", &format!("vec4(p.x + {sum}, p.y, 0, 1); }}")),
                ],
            )
        };
        let solution =
            format!(r#"format: 1, exercise: (solution: [Replace("draws[0].vertex", "0.125", "{right}")]),"#);
        check(&with(&by("0.125"), &[("format: 1,", &solution)]), &[(by(right), ""), (by(wrong), " ")]);
    }
}
