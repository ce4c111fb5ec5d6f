#include "models/client/transfer/LogDownload.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"
#include "models/core/Text.h"

#include <QSaveFile>

namespace ty {

Call<> downloadLog(Api& api, const LogSource& log, const QString& path, const std::function<void(qint64)>& progress)
{
    return Call<>([=, &api](QObject* owner, const Call<>::Done& done) {
        const auto file = std::make_shared<QSaveFile>(path);
        const auto unless = [file](bool worked) { return worked ? Result<>() : writeFault(*file); };
        if (const Result<> opened = unless(file->open(QIODevice::WriteOnly)); !opened) {
            done(opened);
            return;
        }
        const auto write = [=](const QByteArray& bytes) {
            progress(file->pos() + bytes.size());
            return unless(file->write(bytes) == bytes.size());
        };
        api.logBytes(log, {}, write).then(owner, [=](const Result<>& received) {
            if (received)
                inBackground(owner, [file, unless](const Cancelled&) { return unless(file->commit()); }, done);
            else
                done(received);
        });
    });
}

} // namespace ty
