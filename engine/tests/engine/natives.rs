//! The natives that no scenario calls, against values worked out from their definitions.

use glam::Vec3;
use wandwork_builder::{Assets, Brush, Map, Paint};
use wandwork_engine::{Game, Options};
use wandwork_package::{Install, Package};
use wandwork_world::stored::Image;
use wandwork_world::{CanvasItem, Rect};

use crate::support::{add_scripts, corpus_folder};

const LOCALS: &str = "local int I, J; local float F, G; local byte B; local bool Yes, No; local string S, T;
    local vector V, W, X; local rotator R, Q; local color C, D; local Actor A, E; local name N;
    I = 7; J = 2; F = 7.5; G = 2.5; B = 6; Yes = true; S = \"ab\"; T = \"b\"; N = 'Begin';
    V = vect(1,2,3); W = vect(4,6,8); R = rot(10,20,30); Q = rot(1,2,3); C.R = 200; C.G = 10; D.R = 100; D.G = 20;";
const MEMBERS: &str = "var config int Kept; var int Woken;
    function string Whole(vector Of) { return int(Of.X + 1000.5) - 1000 $ \",\" $ int(Of.Y + 1000.5) - 1000 $ \",\" $ int(Of.Z + 1000.5) - 1000; }
    function Actor Named(name Wanted) { local Actor Each; foreach AllActors(class'Actor', Each) if (Each.Name == Wanted) return Each; }
    function PlayerPawn Me() { local PlayerPawn Each; foreach AllActors(class'PlayerPawn', Each) return Each; }
    function Canvas Canvas() { return new class'Canvas'; }
    event RenderTexture(ScriptedTexture Painted) { Painted.ReplaceTexture(Texture'Paving.Stain'); }
    state Waiting { Begin: Sleep(100); Woken = 1; bInterpolating = true; FinishInterpolation(); Woken = 2; }
    defaultproperties {
        Health=100\nCollisionRadius=15\nCollisionHeight=42\nbCollideWorld=True\nbCanWalk=True
        GroundSpeed=400\nJumpZ=256\nMaxStepHeight=25
    }";

/// Builds a map in which the tester stands at the origin, facing along X, with a wall 600 ahead.
fn yard(install: &Install) -> Vec<u8> {
    let mut map = Map::new("Yard");
    map.subtract(
        Brush::cuboid([-2000.0, -2000.0, 0.0], [600.0, 2000.0, 1000.0]).painted(&Paint::new("Paving.Slab")),
    );
    map.add(Brush::cuboid([-30.0, 1000.0, 0.0], [30.0, 1010.0, 20.0]));
    map.add(Brush::ramp([-1000.0, -1100.0, 0.0], [-600.0, -900.0, 300.0], Vec3::X));
    map.place("PlayerStart", [-500.0, 500.0, 50.0]);
    for (name, place) in
        [("Tester", [0.0, 0.0, 44.5]), ("Near", [300.0, 300.0, 44.5]), ("Far", [400.0, 0.0, 44.5])]
    {
        map.place("Trial.Tester", place).named(name);
    }
    map.place("Trigger", [100.0, 0.0, 44.5]).named("Target").set("bProjTarget", true).set("bHidden", false);
    map.place("PathNode", [100.0, 100.0, 44.5]).named("First");
    map.place("PathNode", [100.0, 400.0, 44.5]).named("Second");
    map.link("First", "Second");
    map.subtract(Brush::cuboid([-50.0, -50.0, 1450.0], [50.0, 50.0, 1550.0]));
    map.place("WarpZoneInfo", [0.0, 0.0, 1500.0]).named("Warp");
    map.build(install).unwrap()
}

/// Each line is `statements; expression => what it gives`, or `tick`. The cases run in order, in one game.
#[track_caller]
fn check(mut files: Vec<(String, Vec<u8>)>, cases: &str) -> Game {
    let cases: Vec<_> = cases
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| line.split_once(" =>"))
        .collect();
    let function = |(index, (code, _)): (usize, (&str, &str))| {
        let (statements, result) = code.split_at(code.rfind(';').map_or(0, |end| end + 1));
        format!("function string Case{index}() {{ {LOCALS} {statements} return \"\" $ ({result}); }}\n")
    };
    let functions: String =
        cases.iter().enumerate().filter_map(|(index, case)| Some((index, (*case)?))).map(function).collect();
    let mut paving = Assets::new("Paving");
    for name in ["Slab", "Stain"] {
        paving
            .texture(name, &Image { width: 32, height: 32, pixels: vec![[90, 90, 90, 255]; 1024] })
            .unwrap();
    }
    paving.scripted("Board", &Image { width: 64, height: 64, pixels: vec![[9, 9, 9, 255]; 4096] }).unwrap();
    let listed = "[Public]\nObject=(Name=Trial.One,MetaClass=Engine.Mutator)\nObject=(Name=Trial.Two,MetaClass=Engine.Mutator,Description=\"Two, too\")";
    files.retain(|(path, _)| path.ends_with(".u"));
    files.extend([
        ("Textures/Paving.utx".into(), paving.finish()),
        ("System/Trial.int".into(), listed.into()),
    ]);
    files.extend(
        ["System/DefUser.ini", "Maps/DM-A.unr", "Maps/DM-B.unr", "Maps/Other.unr"]
            .map(|path| (path.into(), b"[Engine.Input]\nW=Jump".into())),
    );
    let install = Install::from_files(files);
    let (variables, rest) = MEMBERS.split_once('\n').unwrap();
    add_scripts(
        &install,
        "Trial",
        &[&format!("class Tester extends Pawn config(Trial); {variables} {functions} {rest}")],
    );
    install.add(Package::parse("Yard.unr", yard(&install)).unwrap());
    let mut options = Options::default();
    (options.map, options.long_first_ticks) = (Some("Yard?Mood=Good".into()), false);
    let mut game = Game::start(install, &options).unwrap();
    let mut faults = Vec::new();
    for (index, case) in cases.into_iter().enumerate() {
        let Some((code, expected)) = case else {
            game.tick(1.0 / 64.0);
            continue;
        };
        let found = game
            .command(&format!("call Tester.Case{index}"))
            .unwrap()
            .replace(".000000", "")
            .replace("00000", "");
        faults.extend(
            (found != expected.trim()).then(|| format!("{code} gives `{found}`, not `{}`", expected.trim())),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!((game.report().script_errors, game.report().missing_natives), (0, vec![]));
    game
}

#[test]
fn every_operator_works_on_variables_and_on_constants() {
    check(wandwork_demo::base(), "
        (I + J) @ (I - J) @ (I * J) @ (I / J) @ -I @ ~I => 9 5 14 3 -7 -8
        (I + 3) @ (3 - I) @ (I * 3) @ (20 / I) @ (I & 3) @ (I << 3) @ (I >> 1) => 10 -4 21 2 3 56 3
        (I & J) @ (I | 8) @ (I ^ J) @ (I << J) @ (-I >> J) @ (-I >>> 29) => 2 15 5 28 -2 7
        (I < J) @ (I > J) @ (I <= I) @ (J >= I) @ (I == J) @ (I != J) => False True True False False True
        (I += J) @ (I -= 1) @ (I *= G) @ (I /= G) @ I++ @ ++I @ I-- @ --I => 9 8 20 8 8 10 10 8
        (B += 2) @ (B -= 1) @ (B *= 3) @ (B /= 2) @ B++ @ ++B @ B-- @ --B => 8 7 21 10 10 12 12 10
        (F + G) @ (F - G) @ (F * G * 2) @ (F / G) @ (F % 2) @ -F @ (J ** 3) => 10 5 37.5 3 1.5 -7.5 8
        (F < G) @ (F > G) @ (F <= F) @ (G >= F) @ (F == G) @ (F != G) @ (F ~= G) => False True True False False True False
        (F += G) @ (F -= 1) @ (F *= G) @ (F /= 5) => 10 9 22.5 4.5
        !Yes @ (Yes && No) @ (No || Yes) @ (Yes ^^ Yes) @ (Yes == No) @ (Yes != No) => False False True False False True
        (S < T) @ (S > T) @ (S <= S) @ (S >= T) @ (S == T) @ (S != T) @ (S ~= \"AB\") $ S => True False True False False True Trueab
        (N == 'begin') @ (N != Tag) @ (A == None) @ (self != A) => True True True True
        -V @ (V + W) @ (W - V) @ (V * W) @ (V * J) @ (J * V) @ (W / J) => -1,-2,-3 5,8,11 3,4,5 4,12,24 2,4,6 2,4,6 2,3,4
        (V += W) @ (V -= W) @ (V *= G * 2) @ (V /= 5) @ (V *= W) @ (V == W) @ (V != W) => 5,8,11 1,2,3 5,10,15 1,2,3 4,12,24 False True
        (R + Q) @ (R - Q) @ (Q * J) @ (J * Q) @ (R / J) @ (R == Q) @ (R != Q) => 11,22,33 9,18,27 2,4,6 2,4,6 5,10,15 False True
        (R += Q) @ (R -= Q) @ (R *= G) @ (R /= 5) => 11,22,33 10,20,30 25,50,75 5,10,15
        (C + D).R @ (C + D).G @ (C - D).R @ (C - D).G @ (C * 0.5).R @ (2 * C).R => 255 30 100 0 100 255
    ");
}

#[test]
fn mathematics_and_chance() {
    let mut game = check(wandwork_demo::base(), "
        int(Tan(Pi / 4) + 0.5) @ int(Loge(Exp(3.0)) + 0.5) @ Sqrt(81) @ FMax(F, G) => 1 3 9 7.5
        GetUnAxes(rot(0,16384,0), V, W, X); Whole(V) @ Whole(W) @ Whole(X) => 0,-1,0 1,0,0 0,0,1
        V = vect(0.5,0,0); W = vect(0,0,0.25); X = vect(0,1,0); Invert(V, W, X); Whole(V) @ Whole(W) @ Whole(X) => 2,0,0 0,0,1 0,4,0
        for (I = 0; I < 4000; I++) { G = FRand(); F += G; No = No || G < 0 || G > 1; } ; No @ int((F - 7.5) / 400 + 0.5) => False 5
        for (I = 0; I < 4000; I++) { G = RandRange(4, 2); F += G; No = No || G < 2 || G > 4; } ; No @ int((F - 7.5) / 400 + 0.5) => False 30
        for (I = 0; I < 4000; I++) { V = VRand(); X += V; No = No || Abs(VSize(V) - 1) > 0.001; } ; No @ (VSize(X) < 200) => False True
        for (I = 0; I < 99; I++) { R = RotRand(); J = Max(J, R.Yaw); No = No || R.Roll != 0; } ; No @ (J > 60000) @ (RotRand(true).Roll > 0) => False True True
        default.Kept = 4; StaticSaveConfig(); Warn(\"mind\"); default.Kept => 4
    ");
    let said: Vec<_> = game.take_messages().iter().map(ToString::to_string).collect();
    assert!(
        said.iter()
            .any(|line| line.starts_with("warning: ") && line.contains("mind") && line.contains("Case7")),
        "{said:?}"
    );
}

#[test]
fn urls_files_and_an_offline_machine() {
    check(wandwork_demo::base(), "
        GetURLMap() @ Level.GetLocalURL() @ Level.GetAddressURL() @ IsOSVer2kOrXP() => Yard Yard?Mood=Good :7777 True
        Me().UpdateURL(\"Mood\", \"Bad\", false); Me().UpdateURL(\"Team\", \"2\", true); Level.GetLocalURL() => Yard?Mood=Bad?Team=2
        Me().GetDefaultURL(\"Team\") $ Me().GetDefaultURL(\"Mood\") => 2
        GetMapName(\"DM\", \"\", 0) @ GetMapName(\"DM\", \"DM-A.unr\", 1) @ GetMapName(\"DM\", \"DM-B\", 1) => DM-A.unr DM-B.unr DM-A.unr
        GetNextInt(\"Mutator\", 0) $ GetNextInt(\"Mutator\", 2) => Trial.One
        GetNextIntDesc(\"Engine.Mutator\", 1, S, T); S @ T => Trial.Two Two, too
        S = \"\"; T = \"\"; GetNextSkin(\"Any\", \"\", 1, S, T); S $ T =>
        Me().CopyToClipboard(\"owl\"); Me().PasteFromClipboard() => owl
        ConsoleCommand(\"set Input W Fire\"); S = ConsoleCommand(\"KeyBinding W\"); Me().ResetKeyboard(); S @ ConsoleCommand(\"KeyBinding W\") => Fire Jump
        Level.Game.ParseKillMessage(\"A\", \"B\", \"pie\", \"%k hit %o with a %w\") => A hit B with a pie
        Level.Game.GetNetworkNumber() $ Me().GetPlayerNetworkAddress() $ GetCacheEntry(0, S, T) @ MoveCacheEntry(S) => False False
        Me().Player.Console.SaveTimeDemo(S); CreateTextureFromScreenShot(None) @ Me().ScreenToWorld(V) => None 0,0,0
        SaveObjectAsFile(\"x\", self) @ LoadObjectAsFile(\"x\", self) => False False
    ");
}

#[test]
fn pawns_aim_wait_and_find_their_way() {
    check(wandwork_demo::base(), "
        F = 0.5; PickTarget(F, G, vect(1,0,0), Location).Name @ F @ G => Far 1 400
        F = 0.8; PickTarget(F, G, vect(0,1,0), Location) => None
        F = 0.5; PickAnyTarget(F, G, vect(1,0,0), Location).Name @ G => Target 100
        Pawn(Named('Far')).RemovePawn(); F = 0.5; PickTarget(F, G, vect(1,0,0), Location).Name => Near
        NavigationPoint(Named('First')).describeSpec(0, A, E, I, J); A.Name @ E.Name @ J => First Second 300
        NavigationPoint(Named('First')).bEndPoint = true; ClearPaths(); NavigationPoint(Named('First')).bEndPoint => False
        (FindRandomDest() != None) @ FindBestInventoryPath(F, false) => True None
        Destination = Location + vect(0,200,0); Whole(EAdjustJump()) => 0,200,256
        Destination = Location + vect(0,2000,0); Whole(EAdjustJump()) => 0,400,256
        FindStairRotation(0.1) => 0
        SetLocation(vect(-1040,-1000,44.5)); EyeHeight = 30; BaseEyeHeight = 30; (FindStairRotation(0.1) > 0) @ FindStairRotation(0.5) => True 0
        SetLocation(vect(0,980,44.5)); Destination = vect(0,1300,44.5); SetPhysics(PHYS_Walking); bCanJump = true; PickWallAdjust() => True
        SetLocation(vect(0,0,500)); SetPhysics(PHYS_Projectile); Velocity = vect(40,0,0); AutonomousPhysics(0.5); Whole(Location) => 20,0,500
        SetPhysics(PHYS_None); SetCollisionSize(1, 1, 3); SetCollisionSize(900, 9) @ CollisionRadius @ CollisionHeight @ CollisionWidth => True 900 9 3
        GotoState('Waiting'); Woken => 0
        tick
        StopWaiting(); Woken => 0
        tick
        tick
        StopWaiting(); bInterpolating = false; Woken => 1
        tick
        Woken => 2
    ");
}

#[test]
fn warps_surfaces_and_decals() {
    let mut game = check(wandwork_demo::base(), "
        Named('Warp').SetPropertyText(\"WarpCoords\", \"((100,0,0),(0,1,0),(-1,0,0),(0,0,1))\"); 0 => 0
        R = rot(0,0,0); WarpZoneInfo(Named('Warp')).Warp(V, W, R); Whole(V) @ Whole(W) @ R.Yaw => 98,1,3 -6,4,8 16384
        V = vect(98,1,3); WarpZoneInfo(Named('Warp')).UnWarp(V, W, R); Whole(V) @ Whole(W) => 1,2,3 6,-4,8
        TraceTexture(vect(0,0,-9), Location, I) @ TraceTexture(vect(0,0,99), Location, J) @ J @ GetRenderExtent() => Paving.Slab None 0 30,30,84
        Target = Spawn(class'Decal',,, vect(50,0,30), rot(16384,0,0)); Decal(Target).AttachDecal(100) => None
        Target.Texture = Texture'Paving.Stain'; Target.DrawScale = 2; Decal(Target).AttachDecal(20) @ Decal(Target).AttachDecal(100, vect(1,0,0)) => None Paving.Slab
        TraceTexture(vect(81,31,-9), vect(81,31,9), I, true) @ TraceTexture(vect(83,0,-9), vect(83,0,9), I, true) => Paving.Stain Paving.Slab
        tick
    ");
    let decal = game.frame().decals.remove(0);
    assert!(
        decal.location.distance(Vec3::X * 50.0) < 0.01 && (decal.normal, decal.size) == (Vec3::Z, 64.0),
        "{decal:?}"
    );
    game.command("call Decal.DetachDecal").unwrap();
    assert!(game.frame().decals.is_empty());
}

#[test]
fn a_textures_flags_have_retails_bits() {
    check(wandwork_demo::base(), "
        Texture'Paving.Slab'.SetPropertyText(\"bHighLedge\", \"True\"); TraceTexture(vect(0,0,-9), Location, I); I => 524288
        Texture'Paving.Slab'.SetPropertyText(\"bBigWavy\", \"True\"); TraceTexture(vect(0,0,-9), Location, I); I => 528384
    ");
}

#[test]
fn a_scripted_texture_is_covered_by_the_whole_of_another() {
    let game = check(wandwork_demo::base(), "ScriptedTexture'Paving.Board'.NotifyActor = self; 0 => 0\ntick");
    let [stroke] = &game.frame().scripted_textures.remove(0).tiles[..] else { panic!() };
    assert_eq!([stroke.rect, stroke.texels], [64.0, 32.0].map(|side| Rect::new(0.0, 0.0, side, side)));
}

#[test]
fn sequences_particles_and_actors_on_the_canvas() {
    let mut files = wandwork_demo::base();
    files.extend(wandwork_demo::files().into_iter().filter(|(path, _)| path == "System/Folk.u"));
    let mut game = check(files, "
        tick
        Mesh = Mesh(DynamicLoadObject(\"Folk.Apprentice\", class'Mesh')); HasAnim('Cast') @ HasAnim('Juggle') @ GetAnimGroup('Juggle') => True False None
        LinkSkelAnim(Animation(DynamicLoadObject(\"Folk.CaretakerMoves\", class'Animation'))); HasAnim('Cast') @ SkelAnim.Name => False CaretakerMoves
        Target = Spawn(class'ParticleFX'); ParticleFX(Target).AddParticle(5, V) @ ParticleFX(Target).AddParticle(5, V) @ ParticleFX(Target).NumParticles() => True False 1
        ParticleFX(Target).RecomputeDeltas(5) @ ParticleFX(Target).RecomputeDeltas(6) => True False
        bHidden = true; Canvas().DrawActor(self, false, true); Canvas().DrawClippedActor(self, false, 30, 40, 10, 20); 0 => 0
    ");
    let [CanvasItem::Mesh(whole), CanvasItem::Mesh(clipped)] = &game.frame().canvas.over_flash[..] else {
        panic!()
    };
    assert_eq!((whole.clear_depth, whole.rect), (true, None));
    assert_eq!((clipped.clear_depth, clipped.rect), (false, Some(Rect::new(10.0, 20.0, 30.0, 40.0))));
    let calls = [
        "GetParticleParams 5",
        "GetParticleParams 6",
        "SetParticleParams 5 (Position=(X=9))",
        "SetParticleParams 6",
    ];
    assert_eq!(
        calls.map(|call| game.command(&format!("call ParticleFX.{call}")).unwrap()),
        ["True", "False", "True", "False"]
    );
}

#[test]
#[ignore = "needs the corpus"]
fn natives_that_only_the_corpus_declares() {
    let files = ["System/Core.u", "System/Engine.u"]
        .map(|path| (path.to_owned(), std::fs::read(corpus_folder().join(path)).unwrap()));
    check(files.into(), "
        Locs(\"A1b\") @ Repl(\"Banana\", \"AN\", \"o\") @ Repl(\"Banana\", \"AN\", \"o\", true) => a1b Booa Banana
        S $= T; S @= 1; T = S; T -= \"b\"; S @ T => abb 1 a 1
        SetUTracing(false); IsUTracing() => False
        Kept = 4; SaveConfig(); ClearConfig(\"Kept\"); StaticClearConfig(); Kept => 4
        class'Canvas'.static.GetDesktopDPI() @ class'Canvas'.static.CreateFont(FF_Tahoma, 12, false, false, false, false, true).Class.Name => 96 Font
        A = Spawn(class'StatLogFile'); StatLogFile(A).OpenLog(); StatLogFile(A).FileLog(S); StatLogFile(A).CloseLog(); StatLog(A).GetGMTRef() =>
    ");
}
