// Builds a floor with a wall across it, asks why there is no way over, opens a gap, and has a
// worker find the path.
//
//   cc walk.c -I OUT/c -L OUT/c -lstratum_paths -Wl,-rpath,OUT/c -o walk && ./walk
#include <stdio.h>
#include <stdlib.h>

#include "stratum_paths.h"

static void check(StratumStatus status) {
    if (status != STRATUM_OK) {
        fprintf(stderr, "error %d: %s\n", status, stratum_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    if (stratum_abi_version() != STRATUM_ABI_VERSION) return EXIT_FAILURE;
    StratumSettings settings = {.size = sizeof settings};
    check(stratum_settings_init(&settings));
    settings.max_y = 16;
    settings.is_complete = 1;
    StratumWorld world;
    check(stratum_world_create(&settings, &world));

    const StratumBox cube = {{0, 0, 0}, {1, 1, 1}};
    StratumBlock block = {.size = sizeof block};
    check(stratum_block_init(&block));
    block.code = "stone";
    block.boxes = &cube;
    block.box_count = 1;
    uint32_t stone;
    check(stratum_add_block(world, &block, &stone));

    static uint32_t ids[16 * 16 * 16]; // All air. Here x runs fastest, then z, then y.
    for (int i = 0; i < 4 * 256; i++) ids[i] = i < 256 || i % 16 == 8 ? stone : 0;
    const StratumSections land = {sizeof land, {0, 0, 0}, {16, 16, 16}, {1, 256, 16}, 4096, ids};
    check(stratum_set_sections(world, &land));

    StratumRequest request = {.size = sizeof request};
    check(stratum_request_init(&request));
    request.start[0] = request.start[2] = 2.5;
    request.start[1] = 1;
    request.goal = (StratumCell){14, 1, 2};
    request.explain = 1;
    StratumAnswer answer = {.size = sizeof answer};
    check(stratum_find(world, &request, &answer)); // at once, on this thread
    if (answer.outcome != STRATUM_UNREACHABLE) return EXIT_FAILURE;
    printf("no path: %s\n", answer.reason);

    const StratumEdit gap[] = {{{8, 1, 2}, 0}, {{8, 2, 2}, 0}};
    check(stratum_set_cells(world, gap, 2));
    StratumTask task;
    check(stratum_submit(world, &request, &task));
    do check(stratum_poll(world, task, &answer)); // A game would poll once a tick.
    while (answer.outcome == STRATUM_PENDING);
    if (answer.outcome != STRATUM_FOUND) return EXIT_FAILURE;
    const double *end = answer.waypoints + 3 * (answer.waypoint_count - 1);
    printf("a path of cost %g to %g,%g,%g\n", answer.cost, end[0], end[1], end[2]);

    check(stratum_world_destroy(world));
    return EXIT_SUCCESS;
}
