// Linked into every program of a sanitizer's preset. Variables would not do, since a job gets none of the server's.

#define COMMON "log_path=" REPORTS "/report:log_exe_name=1:print_stacktrace=1:"

extern "C" {

const char* __asan_default_options()
{
    return COMMON "print_suppressions=0:detect_stack_use_after_return=1";
}

const char* __ubsan_default_options()
{
    return COMMON;
}

const char* __lsan_default_suppressions()
{
    return "leak:libfontconfig.so\n";
}

const char* __tsan_default_options()
{
    // Qt's own locks are invisible, so what its libraries do under them cannot be judged.
    return COMMON "ignore_noninstrumented_modules=1";
}

#if __has_feature(thread_sanitizer)
int __interceptor_clone(int (*)(void*), void*, int, void*, int*, void*, int*);

// QProcess clones with CLONE_VM, which ThreadSanitizer takes for a fork and does not survive.
int clone(int (*run)(void*), void* stack, int flags, void* argument, int* parentId, void* storage, int* childId)
{
    constexpr int sharesMemory = 0x100; // <sched.h> declares clone otherwise.
    return __interceptor_clone(run, stack, flags & ~sharesMemory, argument, parentId, storage, childId);
}
#endif
}
