//! The natives for bytes, ints and floats. The original engine computes in extended precision, so these use
//! doubles.

use crate::{Host, Native, Obj, Out, native};

#[rustfmt::skip]
pub(super) const fn natives<H: Host>() -> &'static [Native<H>] {
    const { &[
        native!("Object", "MultiplyEqual_ByteByte", |a: Out<u8>, b: u8| a.set(a.get().wrapping_mul(b))),
        native!("Object", "DivideEqual_ByteByte", |a: Out<u8>, b: u8| a.set(a.get() / b.max(1))),
        native!("Object", "AddEqual_ByteByte", |a: Out<u8>, b: u8| a.set(a.get().wrapping_add(b))),
        native!("Object", "SubtractEqual_ByteByte", |a: Out<u8>, b: u8| a.set(a.get().wrapping_sub(b))),
        native!("Object", "AddAdd_PreByte", |a: Out<u8>| a.set(a.get().wrapping_add(1))),
        native!("Object", "SubtractSubtract_PreByte", |a: Out<u8>| a.set(a.get().wrapping_sub(1))),
        native!("Object", "AddAdd_Byte", |a: Out<u8>| a.set(a.get().wrapping_add(1)).wrapping_sub(1)),
        native!("Object", "SubtractSubtract_Byte", |a: Out<u8>| a.set(a.get().wrapping_sub(1)).wrapping_add(1)),

        native!("Object", "Complement_PreInt", |a: i32| !a),
        native!("Object", "Subtract_PreInt", i32::wrapping_neg),
        native!("Object", "GreaterGreaterGreater_IntInt", u32::wrapping_shr),
        native!("Object", "MultiplyEqual_IntFloat", multiply_int),
        native!("Object", "DivideEqual_IntFloat", divide_int),
        native!("Object", "Min", |a: i32, b: i32| a.min(b)),
        native!("Object", "Max", |a: i32, b: i32| a.max(b)),
        native!("Object", "Clamp", clamp::<i32>),
        native!("Object", "Rand", rand),

        native!("Object", "MultiplyMultiply_FloatFloat", |a: f32, b: f32| libm::pow(a.into(), b.into()) as f32),
        native!("Object", "Percent_FloatFloat", libm::fmodf),
        native!("Object", "ComplementEqual_FloatFloat", |a: f32, b: f32| (a - b).abs() < 0.0001),
        native!("Object", "Abs", f32::abs),
        native!("Object", "Sin", libm::sinf),
        native!("Object", "Cos", libm::cosf),
        native!("Object", "Tan", libm::tanf),
        native!("Object", "Atan", |a: f32| libm::atan(a.into()) as f32),
        native!("Object", "Exp", |a: f32| libm::exp(a.into()) as f32),
        native!("Object", "Loge", |a: f32| libm::log(a.into()) as f32),
        native!("Object", "Sqrt", f32::sqrt),
        native!("Object", "Square", |a: f32| a * a),
        native!("Object", "FMin", |a: f32, b: f32| if a <= b { a } else { b }),
        native!("Object", "FMax", |a: f32, b: f32| if a >= b { a } else { b }),
        native!("Object", "FClamp", clamp::<f32>),
        native!("Object", "Lerp", |alpha: f32, a: f32, b: f32| blend(alpha.into(), a, b)),
        native!("Object", "Smerp", smerp),
        native!("Object", "FRand", |host: &mut H, _: Obj| host.vm_mut().random.fraction()),
        native!("Object", "RandRange", rand_range),
    ] }
}

/// Dividing by zero gives zero.
#[inline(always)]
pub(crate) fn divide(a: i32, b: i32) -> i32 {
    if b == 0 { 0 } else { a.wrapping_div(b) }
}

/// Converts to an int. A number out of range gives `i32::MIN`, as it does on an x86 processor.
fn truncate(value: f64) -> i32 {
    if value.abs() < 2_147_483_648.0 { value as i32 } else { i32::MIN }
}

fn multiply_int(a: Out<i32>, b: f32) -> i32 {
    a.set(truncate(f64::from(a.get()) * f64::from(b)))
}

fn divide_int(a: Out<i32>, b: f32) -> i32 {
    a.set(if b == 0.0 { 0 } else { truncate(f64::from(a.get()) / f64::from(b)) })
}

/// Script's `Clamp` and `FClamp`. The bounds may be reversed: HP1's story book passes 0 and -1.
fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    if value < low {
        low
    } else if value < high {
        value
    } else {
        high
    }
}

fn blend(alpha: f64, a: f32, b: f32) -> f32 {
    (f64::from(a) + alpha * (f64::from(b) - f64::from(a))) as f32
}

fn smerp(alpha: f32, a: f32, b: f32) -> f32 {
    let alpha = f64::from(alpha);
    blend(alpha * alpha * (3.0 - 2.0 * alpha), a, b)
}

fn rand<H: Host>(host: &mut H, _: Obj, bound: i32) -> i32 {
    if bound > 0 { host.vm_mut().random.int() % bound } else { 0 }
}

fn rand_range<H: Host>(host: &mut H, _: Obj, low: f32, high: f32) -> f32 {
    blend(host.vm_mut().random.fraction().into(), low, high)
}
