#include "models/client/transfer/LogDownload.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"

#include <QSaveFile>

namespace ty {

namespace {

Async<Result<>> saveLog(Owner owner, Api& api, LogSource log, QString path, std::function<void(qint64)> progress)
{
    const auto file = std::make_shared<QSaveFile>(path);
    if (!file->open(QIODevice::WriteOnly))
        co_return writeError(*file);
    const auto write = [file, progress](const QByteArray& bytes) {
        progress(file->pos() + bytes.size());
        return file->write(bytes) == bytes.size() ? Result<>() : writeError(*file);
    };
    CO_TRY(co_await api.logBytes(log, {}, write).on(owner));
    co_return co_await inBackground([file] { return file->commit() ? Result<>() : writeError(*file); }).on(owner);
}

} // namespace

Call<> downloadLog(Api& api, const LogSource& log, const LocalPath& target, const std::function<void(qint64)>& progress)
{
    return defer([=, &api](const Owner& owner) { return saveLog(owner, api, log, target.path, progress); });
}

} // namespace ty
