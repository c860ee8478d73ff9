//! The shaders, each put together from its files.

/// Declares `Shader`, with a list of all its values for the tests.
macro_rules! shaders {
    ($($name:ident: $($file:literal),+;)+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Shader {
            $($name),+
        }

        impl Shader {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$name),+];

            fn source(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($(include_str!($file)),+)),+
                }
            }
        }
    };
}

shaders! {
    Surfaces: "view.wgsl", "surface.wgsl";
    Actors: "view.wgsl", "actors/instance.wgsl", "actors/paint.wgsl", "actors/mesh.wgsl", "actors/quad.wgsl";
    EnhancedSurfaces: "view.wgsl", "surface.wgsl", "actors/instance.wgsl", "enhanced/shadow.wgsl", "enhanced/light.wgsl",
        "enhanced/surface.wgsl";
    EnhancedActors: "view.wgsl", "actors/instance.wgsl", "actors/paint.wgsl", "actors/mesh.wgsl", "actors/quad.wgsl",
        "enhanced/shadow.wgsl", "enhanced/light.wgsl", "enhanced/actors.wgsl";
    MeshShadows: "actors/instance.wgsl", "enhanced/shadow.wgsl", "enhanced/mesh_shadow.wgsl";
    MoverShadows: "enhanced/shadow.wgsl", "enhanced/mover_shadow.wgsl";
    Post: "enhanced/post.wgsl", "enhanced/shafts.wgsl";
    Pose: "actors/instance.wgsl", "actors/pose.wgsl";
    Canvas: "canvas.wgsl";
    Display: "display.wgsl";
}

impl Shader {
    pub(crate) fn compile(self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use naga::back::pipeline_constants::process_overrides;
    use naga::back::{hlsl, msl};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::Shader;

    /// Translates each entry point alone, as wgpu does, to the oldest versions that the releases run on: shader model
    /// 5.1 for FXC, and Metal 2.3 of macOS 11. No pipeline sets an override, so one without a default fails here too.
    #[test]
    fn every_shader_translates_to_hlsl_and_to_metal() {
        for shader in Shader::ALL {
            let module = naga::front::wgsl::parse_str(shader.source())
                .unwrap_or_else(|error| panic!("{shader:?}: {}", error.emit_to_string(shader.source())));
            let both =
                hlsl::supported_capabilities() & msl::supported_capabilities() & Capabilities::default();
            let info = Validator::new(ValidationFlags::all(), both).validate(&module).unwrap();
            assert!(!module.entry_points.is_empty(), "{shader:?}");
            for entry in &module.entry_points {
                let name = format!("{shader:?}, {}", entry.name);
                let only = Some((entry.stage, entry.name.as_str()));
                let (module, info) =
                    process_overrides(&module, &info, only, &Default::default()).expect(&name);
                let entry_point = Some((entry.stage, entry.name.clone()));

                let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
                let (pipeline, mut text) =
                    (hlsl::PipelineOptions { entry_point: entry_point.clone() }, String::new());
                let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None);
                let names = written.expect(&name).entry_point_names;
                assert!(matches!(&names[..], [Ok(function)] if text.contains(function)), "{name}: {names:?}");

                let options = msl::Options { lang_version: (2, 3), ..Default::default() };
                let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
                let (text, written) = msl::write_string(&module, &info, &options, &pipeline).expect(&name);
                let names = written.entry_point_names;
                assert!(matches!(&names[..], [Ok(function)] if text.contains(function)), "{name}: {names:?}");
            }
            // A fragment's position has 1/w there in WGSL, but w in HLSL, and naga does not make up for it.
            assert!(!shader.source().contains("position.w"), "{shader:?}");
        }
    }

    #[test]
    fn every_wgsl_file_is_part_of_a_listed_shader() {
        let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "wgsl") {
                let text = std::fs::read_to_string(&path).unwrap();
                assert!(
                    Shader::ALL.iter().any(|shader| shader.source().contains(&text)),
                    "{}",
                    path.display()
                );
            }
        }
    }
}
