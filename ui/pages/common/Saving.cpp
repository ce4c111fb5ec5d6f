#include "ui/pages/common/Saving.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"

namespace ty::ui {

void saveInBackground(QObject* owner, const QString& path, const std::function<Result<QByteArray>()>& makeBytes,
                      const QString& news, const std::function<void(const Result<QString>&)>& report)
{
    const auto write = [=](const Cancelled& cancelled) -> Result<QString> {
        const Result<QByteArray> bytes = makeBytes();
        if (cancelled)
            return Error{ErrorCode::Cancelled};
        if (!bytes)
            return bytes.error();
        TRY(saveFile(path, *bytes));
        return news.arg(path);
    };
    inBackground(write).then(owner, report);
}

} // namespace ty::ui
