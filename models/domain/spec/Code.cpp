#include "models/domain/spec/Code.h"

#include "models/domain/spec/DataSource.h"

namespace ty {

Code::Code(const QString& text) : m_text(text)
{
    constexpr QLatin1String builtInPrefix("builtin:");
    if (text.startsWith(builtInPrefix))
        m_source = BuiltInCode{text.sliced(builtInPrefix.size())};
    else if (text.startsWith(dataScheme))
        m_source = FolderInData{text.sliced(dataScheme.size())};
    else if (isUrl(text))
        m_source = GitRepository{text.section('#', 0, 0), text.section('#', 1)};
    else if (isAbsolute(text))
        m_source = LocalPath{text};
    else if (!text.isEmpty())
        m_source = RelativeFolder{text};
}

} // namespace ty
