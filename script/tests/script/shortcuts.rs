//! Cached calls, fused instructions and lent arguments must not change what script means.

use crate::{check, check_values, run, start};

#[test]
fn one_call_site_follows_its_receiver_s_class_and_state() {
    check(
        "function string Who() { return \"base\"; }
        state Busy { function string Who() { return \"busy\" $ Global.Who(); } }
        function string Ask(Test Other) { return Other.Who(); }
        function Main() {
            local Test Other;
            Other = new class'Child';
            Log(Ask(self) @ Ask(self) @ Ask(Other) @ Ask(self));
            GotoState('Busy');
            Other.GotoState('Busy');
            Log(Ask(self) @ Ask(Other));
            GotoState('');
            Log(Ask(self));
        }
---
class Child extends Test; function string Who() { return \"child\"; }",
        &["base base child base", "busybase busychild", "base"],
    );
}

#[test]
fn deep_calls_return_to_the_right_frames_and_are_all_in_the_trace() {
    let (mut vm, object) = start(
        "function int Sum(int n, bool bFails) { if (n == 0) { assert(!bFails); return 0; } return Sum(n - 1, bFails) + n; }
        function Main() { Log(Sum(248, false)); }
        function Deeper() { Log(Sum(249, false)); }
        function Fail() { Sum(30, true); }",
    );
    let trace = run(&mut vm, object, "Fail").remove(0);
    // There are 31 calls of `Sum` and one of `Fail`, of which the innermost 16 are listed.
    assert!(
        trace.matches("in Tests.Test.Sum at").count() == 16 && trace.ends_with("and 16 more calls"),
        "{trace}"
    );
    assert!(run(&mut vm, object, "Deeper")[0].contains("endless recursion"));
    assert_eq!(run(&mut vm, object, "Main"), [(248 * 249 / 2).to_string()]);
}

#[test]
fn a_caller_s_strings_outlive_collections_in_its_callees() {
    check(
        "function Churn() { local int i; local string s; for (i = 0; i < 50000; i++) s = \"x\" $ i; }
        function Nothing() { local int i; i++; }
        function Main() {
            local int Pad[8], i; local string Kept, s;
            Kept = \"kept\" $ 1;
            Churn(); Nothing();
            for (i = 0; i < 50000; i++) s = \"y\" $ i;
            Log(Kept);
        }",
        &["kept1"],
    );
}

#[test]
fn a_product_is_rounded_before_it_is_added() {
    // 4097² is 2^24 + 8193, which single precision rounds down by 1.
    let locals = "local float f, g; local vector v, w; local int i, j;
        f = 4097; g = -16785408; v = vect(4097, 1, 2); w = vect(-16785408, 3, 4); i = 65536; j = 5;";
    let sum = "0.000000,4100.000000,8198.000000";
    check_values(
        locals,
        &[
            ("g + f * f", "0.000000"),
            ("w + v * f", sum),
            ("w + f * v", sum),
            ("w + v * 4097", sum),
            ("w + 4097 * v", sum),
            ("i * 65537 + j", "65541"),
            ("j + i * -2", "-131067"),
            ("(j * 3 + j * 4) @ (g + (f *= 2)) @ f", "35 -16777214.000000 8194.000000"),
        ],
    );
}

#[test]
fn a_native_gets_an_argument_as_it_was_before_later_ones_changed_it() {
    check_values("local int i; i = 5;", &[("Max(i, i -= 3)", "5"), ("Min(i, ++i) @ i", "2 3")]);
}

#[test]
fn a_chain_of_reads_warns_where_it_meets_none() {
    check(
        "var Test Next; var int Count;
        function Main() { Count = 7; Log(Next.Count); Next = self; Log(Next.Next.Count); }",
        &["warning: accessed None...", "0", "7"],
    );
}

#[test]
fn a_constant_may_stand_on_either_side_of_a_float() {
    check_values(
        "local float f, n; f = 8; n = Sqrt(-1);",
        &[
            ("(f - 2) @ (2 - f) @ (3.0 - 1.0)", "6.000000 -6.000000 2.000000"),
            ("(f / 2) @ (2 / f)", "4.000000 0.250000"),
            ("(f < 9) @ (f < 8) @ (9 < f) @ (7 < f)", "True False False True"),
            ("(f > 7) @ (f > 8) @ (7 > f) @ (9 > f)", "True False False True"),
            ("(n < 1) @ (n > 1) @ !(n < 1)", "False False True"),
        ],
    );
}

#[test]
fn a_counting_loop_sees_what_its_body_does_to_the_counter_and_the_limit() {
    check(
        "function Main() {
            local int i, n; local string s;
            n = 9;
            for (i = 0; i < n; i++) { if (i == 1) continue; s = s $ i; if (i == 2) i += 2; n--; }
            Log(s @ i);
            s = \"\";
            for (i = 0; i < 5; s = s $ i) { if (Len(s) == 1) continue; i++; }
            Log(s);
            for (i = 0; i < 3; i++);
            Log(i);
        }",
        &["025 6", "112345", "3"],
    );
}
