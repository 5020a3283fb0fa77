// Poses in place. `data` holds the playback, the clock with a joint, a point, and then each
// vertex's position with its id, and its normal.
#include "animbake.hlsl"

Texture2D<uint4> positions : register(t0);
Texture2D<uint4> rotations : register(t1);
Texture2D<uint4> weights : register(t2);
Texture2D<uint4> stretch : register(t3);
Texture2D<uint4> morphs : register(t4);
RWStructuredBuffer<uint4> data : register(u5);

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    AnimbakePlayback playback = animbake_playback(data[0], data[1], data[2], data[3]);
    AnimbakeClock clock = { data[4].x, asfloat(data[4].y) };
    if (thread.x == 0) {
        float4x3 socket = animbake_direct_socket(positions, rotations, weights, stretch, playback, clock, data[4].z);
        data[5] = uint4(asuint(mul(float4(asfloat(data[5].xyz), 1.0), socket)), 0);
    }
    uint at = 6 + 2 * thread.x;
    AnimbakeVertex rest = { asfloat(data[at].xyz), asfloat(data[at + 1].xyz), float4(0, 0, 0, 0) };
    AnimbakeVertex posed = animbake_direct(positions, rotations, weights, stretch, morphs, data[at].w, rest, playback, clock);
    data[at] = uint4(asuint(posed.position), 0);
    data[at + 1] = uint4(asuint(posed.normal), 0);
}
