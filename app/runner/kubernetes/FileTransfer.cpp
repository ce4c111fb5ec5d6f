#include "app/runner/kubernetes/FileTransfer.h"

#include "app/common/protocol/Frames.h"
#include "app/common/protocol/Pod.h"
#include "app/common/system/Child.h"
#include "app/common/system/File.h"
#include "app/common/system/Process.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::runner {
namespace {

// An entry is a frame with its kind and its path, and then frames with its bytes or its link's target.
constexpr run::Channel entryChannel = run::Channel::Input;
constexpr run::Channel bytesChannel = run::Channel::Output;
constexpr char folderKind = 'd';
constexpr char fileKind = 'f';
constexpr char programKind = 'x';
constexpr char linkKind = 'l';

void put(run::Channel channel, std::string_view bytes)
{
    const std::string frame = run::encodeFrame(channel, bytes);
    if (sys::writeAll(STDOUT_FILENO, frame) != frame.size())
        sys::throwLastError("the connection");
}

void putLink(const std::string& name, const std::string& target)
{
    put(entryChannel, linkKind + name);
    put(bytesChannel, target);
}

void putFile(const std::string& name, const fs::path& path)
{
    const sys::File file = sys::File::open(path, O_RDONLY);
    if (!file)
        sys::throwLastError(path);
    put(entryChannel, (::access(path.c_str(), X_OK) == 0 ? programKind : fileKind) + name);
    for (std::string bytes; sys::readSome(file.fd(), bytes) > 0; bytes.clear())
        put(bytesChannel, bytes);
}

/// A static program ignores the variable, and prints nothing that looks like a library.
std::string librariesOf(const std::string& program)
{
    const sys::File nowhere = sys::File::open("/dev/null", O_RDWR);
    sys::Pipe output = sys::Pipe::make();
    const pid_t pid = sys::spawn({program}, {nowhere.fd(), output.writeEnd.fd(), nowhere.fd()},
                                 [] { sys::setVariable("LD_TRACE_LOADED_OBJECTS", "1"); });
    output.writeEnd = {};
    std::string listing;
    sys::listenTo(pid, {output.readEnd.fd(), -1}, [&listing](size_t, const std::string& bytes) { listing += bytes; });
    return listing;
}

} // namespace

void sendFiles(const fs::path& path)
{
    if (fs::is_directory(path)) {
        put(entryChannel, std::string(1, folderKind));
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
            const std::string name = '/' + entry.path().lexically_relative(path).string();
            if (entry.is_symlink())
                putLink(name, fs::read_symlink(entry));
            else if (entry.is_directory())
                put(entryChannel, folderKind + name);
            else if (entry.is_regular_file())
                putFile(name, entry);
        }
    } else {
        putFile({}, path);
    }
    put(run::Channel::Exit, {});
}

void sendTool(const std::string& program)
{
    put(entryChannel, std::string(1, folderKind));
    putFile("/program", program);
    putLink('/' + fs::path(run::pod::lentTool).filename().string(), run::pod::runner);
    // "libc.so.6 => /lib/libc.so.6 (0x7f00)", and for the loader only its path.
    for (const std::string& line : sys::split(librariesOf(program), '\n')) {
        const size_t start = line.find('/');
        const size_t end = line.rfind(" (0x");
        if (end == std::string::npos || start > end)
            continue;
        const fs::path library = line.substr(start, end - start);
        putFile(library.filename().string().starts_with("ld-") ? "/loader" : '/' + library.filename().string(),
                library);
    }
    if (const char* roots = "/etc/ssl/certs/ca-certificates.crt"; fs::exists(roots))
        putFile("/certificates", roots);
    put(run::Channel::Exit, {});
}

int receiveFiles(const fs::path& target)
{
    ::umask(022);
    const std::string draft = target.string() + ".arriving";
    fs::create_directories(target.parent_path());
    sys::removeTree(draft);
    std::string path;
    sys::File file;
    for (std::string received; sys::readSome(STDIN_FILENO, received) > 0;) {
        while (const std::optional<run::Frame> frame = run::takeFrame(received)) {
            if (frame->channel == run::Channel::Exit) {
                fs::rename(draft, target);
                return 0;
            }
            if (frame->channel == bytesChannel && !file) {
                fs::create_symlink(frame->bytes, path);
            } else if (frame->channel == bytesChannel) {
                if (sys::writeAll(file.fd(), frame->bytes) != frame->bytes.size())
                    sys::throwLastError(path);
            } else {
                const char kind = frame->bytes.at(0);
                path = draft + frame->bytes.substr(1);
                file = {};
                if (kind == folderKind)
                    fs::create_directory(path);
                if (kind == folderKind || kind == linkKind)
                    continue;
                file = sys::File::open(path, O_WRONLY | O_CREAT | O_EXCL);
                if (!file || ::fchmod(file.fd(), kind == programKind ? 0755 : 0644) != 0)
                    sys::throwLastError(path);
            }
        }
    }
    sys::removeTree(draft);
    throw std::runtime_error("the copy was cut off");
}

void becomeLentTool(const fs::path& folder, const std::vector<std::string>& arguments)
{
    std::vector<std::string> command{folder / "program"};
    if (fs::exists(folder / "loader"))
        command.insert(command.begin(), {folder / "loader", "--library-path", folder});
    command.insert(command.end(), arguments.begin(), arguments.end());
    ::setenv("SSL_CERT_FILE", (folder / "certificates").c_str(), 0);
    ::setenv("GODEBUG", "netdns=go", 0); // The C library's own look-up would load modules of the image's.
    sys::execute(command);
    sys::throwLastError(command.front());
}

} // namespace ty::runner
