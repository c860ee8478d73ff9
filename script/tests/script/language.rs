//! Evaluation: places, calls, control flow, arrays and structs.

use crate::check;

#[test]
fn loops_count_break_and_continue() {
    let source = "function Main() {
        local int i, s;
        for (i = 0; i < 5000; i++) s = (s * 31 + i) & 65535;
        Log(s);
        s = 0;
        for (i = 0; i < 10; i++) { if (i == 2) continue; if (i >= 5) break; s += i; }
        Log(s);
        do { i--; } until (i <= -2);
        while (3 > i) i += 2;
        Log(i);
    }";
    check(source, &["41412", "8", "4"]);
}

#[test]
fn short_circuits_skip_their_right_side() {
    let source = "var int A[8];
    function bool F(int x) { Log(\"called\"); return true; }
    function Main() {
        local int i;
        local bool b;
        i = 8;
        if (i < 8 && F(A[i])) Log(\"wrong\");
        b = true || F(0);
        Log(b);
        b = !b || (F(0) ^^ b);
        Log(b);
    }";
    check(source, &["True", "called", "False"]);
}

#[test]
fn an_index_outside_a_static_array_is_clamped() {
    let source = "var int A[8];
    function Main() { local int i; A[7] = 7; A[0] = -1; i = 8; Log(A[i]); i = -3; Log(A[i]); }";
    check(source, &["warning: index 8 is outside an array of 8...", "7", "warning: index -3...", "-1"]);
}

#[test]
fn reading_through_none_gives_zero_of_the_right_type() {
    let source = "var rotator R; var Test Other; var string S;
    function int Loud() { Log(\"evaluated\"); return 4; }
    function vector Give(int x) { return vect(1,2,3); }
    function Main() {
        R = rot(1,2,3);
        R = Other.R;
        Log(R);
        Log(Other.Give(Loud()));
        Other.R.Yaw = Loud();
        Log(Len(Other.S));
    }";
    let none = "warning: accessed None, in Tests.Test.Main at line ...";
    check(source, &[none, "0,0,0", none, "0.000000,0.000000,0.000000", "evaluated", none, none, "0"]);
}

#[test]
fn operands_are_evaluated_from_left_to_right() {
    let source = "var int Field, A[3];
    function int Bump(out int x) { x += 10; return 1; }
    function int BumpField() { Field += 10; return 1; }
    function Main() {
        local int i, B[3];
        Log(i + Bump(i));
        i = 1; i += Bump(i); Log(i);
        Field += BumpField(); Log(Field);
        i = 0; A[i] = Bump(i); Log(A[0]);
        i = 1; B[i++] = i; Log(B[1] @ i);
        i = 5; i = i++ + i; Log(i);
    }";
    check(source, &["1", "12", "11", "1", "2 2", "11"]);
}

#[test]
fn out_parameters_are_copied_back_last_first_to_the_place_found_at_the_call() {
    let source = "var int A[2], Index; var Test Other;
    function Both(out int x, out int y) { local int Padding[40]; Padding[3] = 9; x = 1; y = 2; Index = 1; }
    function Fill(optional out string s, optional int n) { s = s $ n; }
    function Main() {
        local int i;
        local string s;
        Both(i, i); Log(i);
        Index = 0; Other = self;
        Both(Other.A[Index], i); Log(A[0] @ A[1]);
        Fill(); Fill(s); Fill(s, 7); Fill(, 8); Log(s);
    }";
    check(source, &["1", "1 0", "07"]);
}

#[test]
fn structs_are_copied_and_locals_start_at_zero() {
    let source = "struct Mark { var vector At; var string Label; var int Steps[3]; var bool bOn; };
    var Mark Marks[2];
    function Edit() { local Mark Copy; local int n; n++; Copy = Marks[1]; Copy.At.Z = 5; Copy.Steps[n] = 4; Log(n @ Copy.At); }
    function Main() {
        local int i;
        i = 1;
        Marks[i].At = vect(1,2,3); Marks[i].Steps[i] = 8; Marks[i].bOn = true;
        Edit(); Log(Marks[1].At.Z @ Marks[1].Steps[1] @ Marks[i].bOn);
        Marks[1].At.X = 9; Edit();
        Marks[0] = Marks[1]; Marks[0].Label = \"a\" $ i; Marks[1].Label = \"a1\";
        Log((Marks[0] == Marks[1]) @ (Marks[0] != Marks[1]));
        Marks[0].Steps[2] = 1; Log(Marks[0] == Marks[1]);
    }";
    let edits = ["1 1.000000,2.000000,5.000000", "1 9.000000,2.000000,5.000000"];
    check(source, &[edits[0], "3.000000 8 True", edits[1], "True False", "False"]);
}

#[test]
fn dynamic_arrays_grow_on_reads_and_are_copied() {
    let source = "struct Bag { var array<string> Words; };
    var array<int> A, B; var array<Bag> Bags;
    function Change(array<int> Copy) { Copy[0] = 99; }
    function Main() {
        local Test Twin;
        Log(int(A) @ A[2] @ int(A));
        A[0] = 5; B = A; B[0] = 6; Change(A); Log(A[0] @ B[0]);
        Bags[1].Words[1] = \"x\"; Bags[0] = Bags[1]; Bags[0].Words[1] = \"y\";
        Log(Bags[1].Words[1] @ Bags[0].Words[1]);
        default.A[0] = 1; Twin = new class'Test'; Twin.A[0] = 2; Log(default.A[0]);
    }";
    check(source, &["0 0 3", "5 6", "x y", "1"]);
}

#[test]
fn switches_fall_through_and_compare_strings_in_any_case() {
    let source = "function Pick(int n, string s) {
        switch (n) { case 1: Log(\"one\"); case 2: Log(\"two\"); break; default: Log(\"other\"); }
        switch (s) { case \"abc\": Log(\"letters\"); }
    }
    function Main() { Pick(1, \"ABC\"); Pick(2, \"\"); Pick(3, \"ab\"); }";
    check(source, &["one", "two", "letters", "two", "other"]);
}

#[test]
fn calls_reach_overrides_supers_and_class_defaults() {
    let source = "var int Size;
    function string Who() { return \"base\"; }
    static function int Big() { return default.Size * 2; }
    singular function Once() { Log(\"once\"); Once(); }
    function Main() {
        local Test T;
        local class<Test> C;
        C = class'Child';
        T = new(self, 'Kid') C;
        Log(T.Who() @ C.static.Big() @ Big() @ C.default.Size @ T.Name @ T.Class @ (T.Outer == self));
        Log((Child(T) == T) @ Child(self) @ class<Child>(Class) @ ClassIsChildOf(C, Class) @ T.IsA('object'));
        Once(); Once();
    }
    defaultproperties { Size=3 }\n---\nclass Child extends Test;
    function string Who() { return \"child of \" $ Super.Who(); }
    defaultproperties { Size=10 }";
    check(
        source,
        &["child of base 20 6 10 Kid Tests.Child True", "True None None True True", "once", "once"],
    );
}

#[test]
fn a_variable_redeclared_in_a_subclass_is_a_separate_variable() {
    let source = "var float Alpha;
    function SetMine() { Alpha = 1; }
    function Main() { local Child C; C = new class'Child'; C.Alpha = 2; C.SetMine(); Log(C.Alpha @ Test(C).Alpha); }
    \n---\nclass Child extends Test; var float Alpha;";
    check(source, &["2.000000 1.000000"]);
}

#[test]
fn large_static_arrays_hold_every_element_and_spare_their_neighbours() {
    let source = "var string Titles[4096]; var int Counts[65536]; var int After;
    function Main() {
        local int i, Sums[4096];
        local Test Other;
        Other = self; After = 7;
        for (i = 0; i < ArrayCount(Counts); i++) Other.Counts[i] = i;
        for (i = 0; i < ArrayCount(Counts); i++) Sums[i / 16] += Counts[i];
        Log(Other.Titles[4095] @ Counts[65535] @ Sums[4095] @ After);
    }
    defaultproperties { Titles(4095)=\"Last\" }";
    // The last sixteen counts sum to 16 × 65520 + 120.
    check(source, &["Last 65535 1048440 7"]);
}
