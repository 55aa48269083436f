#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "grader/sandbox/child/guards.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp::sandbox {
namespace {

constexpr const char* reach_other_processes =
    "ptrace process_vm_readv process_vm_writev process_madvise kcmp tkill rt_sigqueueinfo "
    "rt_tgsigqueueinfo pidfd_open pidfd_getfd pidfd_send_signal setpriority ioprio_set setsid "
    "setpgid";
constexpr const char* change_attributes =
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat setxattr "
    "lsetxattr fsetxattr removexattr lremovexattr fremovexattr truncate symlink symlinkat link "
    "linkat mknod mknodat";
constexpr const char* outlive_the_process =
    "shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open "
    "mq_unlink add_key keyctl request_key";
constexpr const char* widen_the_kernel =
    "bpf perf_event_open userfaultfd unshare setns mount umount2 pivot_root chroot fanotify_init "
    "inotify_add_watch open_by_handle_at syslog";
// A filter cannot see these calls' arguments. Callers take ENOSYS as a cue to use an older call.
constexpr const char* opaque = "clone3 openat2 io_uring_setup";
// fchmodat2, setxattrat, removexattrat and file_setattr, which an older libseccomp cannot name.
constexpr int newer_attribute_calls[] = {452, 463, 466, 469};

using Condition = scmp_arg_cmp;

Condition bits_are(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

Condition is(unsigned argument, std::uint64_t value) {
  return bits_are(argument, 0xFFFFFFFF, value);
}

Condition is_not(unsigned argument, std::uint64_t value) {
  return {argument, SCMP_CMP_NE, value, 0};
}

class Filter {
 public:
  void refuse(int number, const std::vector<Condition>& conditions, int error) {
    check(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), number, conditions.size(),
                                 conditions.data()));
  }
  void refuse(std::string_view names, const std::vector<Condition>& conditions = {},
              int error = EPERM) {
    for (const std::string_view name : split(names, ' ')) {
      // A negative number is a call that this processor or this libseccomp lacks.
      const int number = seccomp_syscall_resolve_name(std::string(name).c_str());
      if (number >= 0) refuse(number, conditions, error);
    }
  }
  void load() { check(seccomp_load(context_.get())); }

 private:
  static void check(int result) {
    errno = -result;
    if (result != 0) throw_errno("filter system calls");
  }

  std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

}  // namespace

void restrict_system_calls(bool may_start_processes) {
  Filter filter;
  for (const char* names :
       {reach_other_processes, change_attributes, outlive_the_process, widen_the_kernel}) {
    filter.refuse(names);
  }
  filter.refuse(opaque, {}, ENOSYS);
  for (const int number : newer_attribute_calls) filter.refuse(number, {}, ENOSYS);

  filter.refuse("kill tgkill", {is_not(0, getpid())});
  filter.refuse("prlimit64", {is_not(0, 0)});
  // A descriptor's owner is sent signals.
  for (const int command : {F_SETOWN, F_SETOWN_EX}) filter.refuse("fcntl", {is(1, command)});
  for (const int command : {FIOSETOWN, SIOCSPGRP}) filter.refuse("ioctl", {is(1, command)});

  // Before its third version, Landlock lets a reader empty a file.
  filter.refuse("open", {bits_are(1, O_ACCMODE | O_TRUNC, O_TRUNC)});
  filter.refuse("openat", {bits_are(2, O_ACCMODE | O_TRUNC, O_TRUNC)});

  // CUDA listens on a local socket, and looks for an MPS server, which it must find absent.
  filter.refuse("socket socketpair", {is_not(0, AF_UNIX)});
  for (const int type : {SOCK_DGRAM, SOCK_RAW})
    filter.refuse("socket socketpair", {bits_are(1, 0xF, type)});
  filter.refuse("connect", {}, ENOENT);

  if (!may_start_processes) {
    filter.refuse("fork vfork");
    filter.refuse("clone", {bits_are(0, CLONE_THREAD, 0)});
  }
  filter.load();
}

}  // namespace pmpp::sandbox
