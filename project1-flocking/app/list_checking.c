/* Checks one list at a time: it has every point that is surely near, and none twice or surely far.
 */
#include "list_checking.h"

#include "common/reference/flock.h"

#include <stdlib.h>

typedef enum { FAR, IN_DOUBT, NEAR, LISTED } nearness;

static size_t offset_at(upsw_array offsets, size_t index)
{
    return upsw_load(offsets, index).u64;
}

static bool is_near(const neighbour_lists_on_host *lists, size_t query, size_t point, double share,
                    double offset[3])
{
    const upsw_neighbour_search *search = &lists->search;
    const float *points = lists->points.data,
                *queries = search->queries.count ? search->queries.data : points;
    return reference_is_near(queries + query * search->dimensions,
                             points + point * search->dimensions, search->dimensions, search->box,
                             search->radius * share, offset);
}

static void judge_points(const neighbour_lists_on_host *lists, size_t query, double margin,
                         uint8_t *verdicts)
{
    const upsw_neighbour_search *search = &lists->search;
    const upsw_array own_clouds = search->queries.count ? search->query_clouds : search->clouds;
    size_t cloud = 0, first = 0, end = lists->points.count / search->dimensions;
    if (own_clouds.count) {
        while (offset_at(own_clouds, cloud + 1) <= query)
            cloud++;
        first = offset_at(search->clouds, cloud);
        end = offset_at(search->clouds, cloud + 1);
    }
    double offset[3];
    for (size_t point = first; point < end; point++)
        if ((search->queries.count || point != query) &&
            is_near(lists, query, point, 1 + margin, offset))
            verdicts[point] = is_near(lists, query, point, 1 - margin, offset) ? NEAR : IN_DOUBT;
}

static bool has_displacement(const neighbour_lists_on_host *lists, size_t query, size_t point,
                             size_t place)
{
    const upsw_neighbour_search *search = &lists->search;
    double offset[3];
    is_near(lists, query, point, 1, offset);
    bool right = true;
    for (int axis = 0; axis < search->dimensions && lists->displacements.count; axis++) {
        const double got = upsw_load(lists->displacements, place * search->dimensions + axis).f64;
        right &= fabs(got - offset[axis]) <= 1e-6 * (search->radius + search->box[axis]);
    }
    return right;
}

static short_text check_list(const neighbour_lists_on_host *lists, size_t query, uint8_t *verdicts,
                             size_t count)
{
    const size_t first = offset_at(lists->offsets, query),
                 end = offset_at(lists->offsets, query + 1);
    const bool fits = end <= lists->indices.count;
    for (size_t place = first; fits && place < end; place++) {
        const size_t point = offset_at(lists->indices, place);
        if (point >= count || verdicts[point] == FAR || verdicts[point] == LISTED)
            return text_of("query %zu has point %zu wrongly, or twice", query, point);
        if (!has_displacement(lists, query, point, place))
            return text_of("query %zu has a wrong displacement to point %zu", query, point);
        verdicts[point] = LISTED;
    }
    size_t tally[LISTED + 1] = {0};
    for (size_t point = 0; point < count; point++)
        tally[verdicts[point]]++;
    if (fits ? tally[NEAR] > 0
             : end - first < tally[NEAR] || end - first > tally[NEAR] + tally[IN_DOUBT])
        return text_of("query %zu has %zu neighbours, not %zu", query, end - first,
                       tally[NEAR] + tally[LISTED]);
    return (short_text){""};
}

short_text check_lists(const neighbour_lists_on_host *lists, size_t stride, double margin)
{
    const size_t count = lists->points.count / lists->search.dimensions;
    short_text fault =
        text_of("%s", offset_at(lists->offsets, 0) ? "the first offset is not 0" : "");
    uint8_t *verdicts = host_array(count, UPSW_U8).data;
    for (size_t query = 0; query + 1 < lists->offsets.count && !fault.text[0]; query += stride) {
        memset(verdicts, FAR, count);
        judge_points(lists, query, margin, verdicts);
        fault = check_list(lists, query, verdicts, count);
    }
    free(verdicts);
    return fault;
}
