#include "models/viewmodels/jobs/FileTreeModel.h"

#include <QLocale>

namespace ty {

void FileTreeModel::setJob(const QString& id)
{
    beginResetModel();
    m_job = id;
    m_root = std::make_unique<TreeItem>();
    m_root->wasAsked = true; // Until somebody looks.
    endResetModel();
}

void FileTreeModel::load(TreeItem& folder)
{
    if (m_job.isEmpty() || folder.entry.kind != FileKind::Folder)
        return;
    folder.wasAsked = true;
    m_api.files(m_job, folder.entry.path, false, m_scope)
        .then(folder.call.next(), [this, &folder](const Result<Page<FileEntry>>& page) {
            if (!page) {
                emit failed(page.error().firstMessage());
                return;
            }
            merge(folder, page->items);
            for (const std::unique_ptr<TreeItem>& child : folder.children) {
                if (child->wasAsked)
                    load(*child);
            }
            folder.isListed = true;
            if (const QModelIndex size = indexOf(folder).siblingAtColumn(Size); size.isValid())
                emit dataChanged(size, size);
        });
}

/// The server's order is always the same, so what stays needs no move.
void FileTreeModel::merge(TreeItem& folder, const QList<FileEntry>& entries)
{
    auto& children = folder.children;
    const auto renumber = [&children](int from) {
        for (int row = from; row < std::ssize(children); ++row)
            children[row]->row = row;
    };
    QHash<QString, FileKind> kinds;
    for (const FileEntry& entry : entries)
        kinds.insert(entry.path, entry.kind);
    const auto stays = [&](int row) {
        return kinds.contains(children[row]->entry.path)
               && kinds[children[row]->entry.path] == children[row]->entry.kind;
    };
    for (int row = 0, end = 0; row < std::ssize(children); row += end == row ? 1 : 0) {
        for (end = row; end < std::ssize(children) && !stays(end);)
            ++end;
        if (end == row)
            continue;
        beginRemoveRows(indexOf(folder), row, end - 1);
        children.erase(children.begin() + row, children.begin() + end);
        renumber(row);
        endRemoveRows();
    }
    for (int row = 0; row < entries.size(); ++row) {
        std::vector<std::unique_ptr<TreeItem>> added;
        for (int i = row;
             i < entries.size() && (row == std::ssize(children) || entries[i].path != children[row]->entry.path); ++i)
            added.push_back(std::make_unique<TreeItem>(entries[i], &folder));
        if (!added.empty()) {
            beginInsertRows(indexOf(folder), row, row + static_cast<int>(added.size()) - 1);
            children.insert(children.begin() + row, std::move_iterator(added.begin()), std::move_iterator(added.end()));
            renumber(row);
            endInsertRows();
        } else if (std::exchange(children[row]->entry, entries[row]) != entries[row]) {
            emit dataChanged(index(row, 0, indexOf(folder)), index(row, ColumnCount - 1, indexOf(folder)));
        }
    }
}

QModelIndex FileTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).children[row].get()) : QModelIndex();
}

QModelIndex FileTreeModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOf(*nodeAt(child).parent) : QModelIndex();
}

int FileTreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

bool FileTreeModel::hasChildren(const QModelIndex& parent) const
{
    return parent.isValid() ? parent.column() == 0 && nodeAt(parent).entry.kind == FileKind::Folder : rowCount() > 0;
}

bool FileTreeModel::canFetchMore(const QModelIndex& parent) const
{
    return hasChildren(parent) && !nodeAt(parent).wasAsked;
}

QVariant FileTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    const FileEntry& entry = entryAt(index);
    if (index.column() == Name)
        return entry.name().simplified();
    if (entry.kind != FileKind::File)
        return index.column() == Size && nodeAt(index).isListed && nodeAt(index).children.empty() ? tr("Empty")
                                                                                                  : QString();
    return index.column() == Size ? formatSize(entry.size)
                                  : QLocale().toString(toLocal(entry.modifiedAt), "d MMM HH:mm");
}

QVariant FileTreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Name"), tr("Size"), tr("Modified")}.value(section)
               : QVariant();
}

} // namespace ty
