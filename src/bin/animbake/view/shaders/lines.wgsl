// Lines of a fixed width on the screen, over everything else.

struct Line {
    @location(0) start: vec3<f32>,
    @location(1) end: vec3<f32>,
    @location(2) color: vec3<f32>,
    @location(3) pixels: f32,
}

struct Stroke {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec3<f32>,
}

// A strip of four corners with square caps, so that a line of no length is a dot.
@vertex
fn vertex(line: Line, @builtin(vertex_index) corner: u32) -> Stroke {
    let start = frame.camera * vec4<f32>(line.start, 1.0);
    let end = frame.camera * vec4<f32>(line.end, 1.0);
    let along = normalize((end.xy * start.w - start.xy * end.w) * frame.size + vec2<f32>(1e-4, 0.0));
    let side = vec2<f32>(f32(corner >> 1u), f32(corner & 1u)) * 2.0 - 1.0;
    let offset = (along * side.x + vec2<f32>(-along.y, along.x) * side.y) * line.pixels / frame.size;
    let clip = select(start, end, corner >= 2u);
    return Stroke(vec4<f32>(clip.xy + offset * clip.w, clip.zw), line.color);
}

@fragment
fn fragment(stroke: Stroke) -> @location(0) vec4<f32> {
    return vec4<f32>(stroke.color, 1.0);
}
