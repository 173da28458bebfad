// Depths alone, as the sun or the eye sees them.
#ifdef VERTEX
layout(location = 0) in vec3 corner;
layout(location = 4) in vec3 position;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec3 scale;
uniform mat4 to_target;

void main() { gl_Position = to_target * vec4(position - eye + rotate(rotation, corner * scale), 1.0); }
#else
void main() {}
#endif
