#include "tram/support/control_group.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

#define VERSION_1 "sys/fs/cgroup/memory"
#define VERSION_2 "sys/fs/cgroup"
#define UNLIMITED "9223372036854771712\n"

static char root[] = "/tmp/tram-groups-XXXXXX";

static void make_root(void)
{
    cr_assert(mkdtemp(root));
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

TestSuite(control_group, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    cr_assert(file);
    fputs(text, file);
    fclose(file);
}

Test(control_group, a_slurm_job_limits_its_steps_in_version_1)
{
    put("proc/self/cgroup", "9:cpu,cpuacct:/other\n7:memory:/slurm/uid_7/job_42/step_0/task_1\n0::/\n");
    put(VERSION_1 "/memory.limit_in_bytes", UNLIMITED);
    put(VERSION_1 "/other/memory.limit_in_bytes", "1000\n");
    put(VERSION_1 "/slurm/uid_7/job_42/memory.limit_in_bytes", "2000\n");
    put(VERSION_1 "/slurm/uid_7/job_42/step_0/memory.limit_in_bytes", "3000\n");
    put(VERSION_1 "/slurm/uid_7/job_42/step_0/task_1/memory.limit_in_bytes", UNLIMITED);

    cr_expect_eq(control_group_memory_limit(root), 2000);
}

Test(control_group, the_memory_controller_may_share_its_hierarchy)
{
    put("proc/self/cgroup", "3:cpuset,memory:/a:b\n");
    put(VERSION_1 "/a:b/memory.limit_in_bytes", "4000\n");

    cr_expect_eq(control_group_memory_limit(root), 4000);
}

Test(control_group, a_container_has_its_own_group_at_the_mount_point)
{
    put("proc/self/cgroup", "4:memory:/docker/0123\n");
    put(VERSION_1 "/memory.limit_in_bytes", "5000\n");

    cr_expect_eq(control_group_memory_limit(root), 5000);
}

Test(control_group, an_ancestor_limits_its_groups_in_version_2)
{
    put("proc/self/cgroup", "0::/system.slice/job_42/step_0\n");
    put(VERSION_2 "/system.slice/memory.max", "7000\n");
    put(VERSION_2 "/system.slice/job_42/memory.max", "6000\n");
    put(VERSION_2 "/system.slice/job_42/step_0/memory.max", "max\n");

    cr_expect_eq(control_group_memory_limit(root), 6000);
}

Test(control_group, missing_and_malformed_files_set_no_limit)
{
    cr_expect_eq(control_group_memory_limit(root), SIZE_MAX);

    put("proc/self/cgroup", "nonsense\n1:memory\n0::/\n");
    put(VERSION_2 "/memory.max", "");
    cr_expect_eq(control_group_memory_limit(root), SIZE_MAX);
}
