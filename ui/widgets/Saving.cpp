#include "ui/widgets/Saving.h"

#include "models/domain/Text.h"

#include <QSaveFile>

namespace ty::ui {

Result<QString> saveAs(const QString& path, const QByteArray& bytes, const QString& what)
{
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit())
        return Tr::tr("%1 is saved as %2.").arg(what, path);
    return Error{ErrorCode::Storage, Tr::tr("%1 could not be written: %2.").arg(path, file.errorString())};
}

} // namespace ty::ui
