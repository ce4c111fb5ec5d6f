#pragma once

#include "models/client/session/ServerSession.h"

#include <QAbstractItemModel>

#include <memory>

namespace ty {

/// A job's files. A folder is listed when it is first opened.
class FileTreeModel : public QAbstractItemModel {
    Q_OBJECT
public:
    enum Column { Name, Size, Modified, ColumnCount };

    explicit FileTreeModel(Api& api, QObject* parent = nullptr) : QAbstractItemModel(parent), m_api(api) {}

    void setJob(const QString& id);
    /// Takes effect at the next refresh.
    void setScope(FileScope scope) { m_scope = scope; }
    FileScope scope() const { return m_scope; }
    /// Lists the folders that have been opened again. What has stayed keeps its index.
    void refresh() { load(*m_root); }
    const FileEntry& entryAt(const QModelIndex& index) const { return nodeAt(index).entry; }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return ColumnCount; }
    bool hasChildren(const QModelIndex& parent = {}) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override { load(nodeAt(parent)); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void failed(const QString& message);

private:
    struct TreeItem {
        FileEntry entry{.kind = FileKind::Folder};
        TreeItem* parent = nullptr;
        int row = 0;
        bool wasAsked = false;
        bool isListed = false;
        std::vector<std::unique_ptr<TreeItem>> children;
        LatestCall call;
    };

    TreeItem& nodeAt(const QModelIndex& index) const
    {
        return index.isValid() ? *static_cast<TreeItem*>(index.internalPointer()) : *m_root;
    }
    QModelIndex indexOf(TreeItem& node) const { return node.parent ? createIndex(node.row, 0, &node) : QModelIndex(); }
    void load(TreeItem& folder);
    void merge(TreeItem& folder, const QList<FileEntry>& entries);

    Api& m_api;
    QString m_job;
    FileScope m_scope = FileScope::Results;
    std::unique_ptr<TreeItem> m_root = std::make_unique<TreeItem>();
};

} // namespace ty
